<?xml version="1.0" encoding="UTF-8"?>
<!-- Not evolved: the best of the 24 short trees that were written before any evolved one was seen. -->
<BehaviorTree ID="AStarUnaided">
  <Selector>
    <Sequence name="knock a question block">
      <HasTimeToSpare/><UnderQuestion/><CanIJump/>
      <Loop times="3"><VerticalJump/></Loop>
    </Sequence>
    <Sequence>
      <Selector name="choose a path">
        <GetPathToClosestItem/>
        <Sequence><HasTimeToSpare/><GetPathToNearbyCoin/></Sequence>
        <ForceSuccess><GetPathToRightMost/></ForceSuccess>
      </Selector>
      <FollowPathSafely/>
    </Sequence>
  </Selector>
</BehaviorTree>
