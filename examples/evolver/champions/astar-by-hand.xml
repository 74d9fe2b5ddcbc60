<?xml version="1.0" encoding="UTF-8"?>
<!-- Not evolved: the best of 33 short trees written from the leaves of astar-plus, on generated levels.
     Its order of errands is taken from the champion. -->
<BehaviorTree ID="AStarByHand">
  <Selector>
    <Sequence name="knock a question block">
      <HasTimeToSpare/><UnderQuestion/><CanIJump/>
      <Loop times="2"><VerticalJump/></Loop>
    </Sequence>
    <Sequence>
      <Selector name="choose a path">
        <Sequence>
          <HasTimeToSpare/>
          <Selector><GetPathToNearbyQuestion/><GetPathToNearbyCoin/></Selector>
        </Sequence>
        <GetPathToClosestItem/>
        <ForceSuccess><GetPathToRightMost/></ForceSuccess>
      </Selector>
      <FollowPathSafely/>
    </Sequence>
  </Selector>
</BehaviorTree>
