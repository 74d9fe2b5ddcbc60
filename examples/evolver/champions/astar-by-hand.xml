<?xml version="1.0" encoding="UTF-8"?>
<!-- Not evolved: the best of 30 short trees written from the leaves of astar-plus, on generated levels. -->
<BehaviorTree ID="AStarByHand">
  <Selector>
    <Sequence name="knock a question block">
      <HasTimeToSpare/><UnderQuestion/><CanIJump/>
      <Loop times="3"><JumpLeft/></Loop>
    </Sequence>
    <Sequence>
      <Selector name="choose a path">
        <Sequence><HasTimeToSpare/><GetPathToNearbyCoin/></Sequence>
        <GetPathToClosestItem/>
        <ForceSuccess><GetPathToRightMost/></ForceSuccess>
      </Selector>
      <FollowPathSafely/>
    </Sequence>
  </Selector>
</BehaviorTree>
