<!-- Uses leaves that the paper does not have: it foresees enemies, and takes coins while there is time. -->
<BehaviorTree ID="Mario">
  <Loop>
    <Sequence>
      <Selector name="choose a path">
        <Sequence><HasTimeToSpare/><GetPathToNearbyCoin/></Sequence>
        <Sequence><IsFollowingPath/><Non><IsRightMostCloseToEnd/></Non></Sequence>
        <ForceSuccess><GetPathToRightMost/></ForceSuccess>
      </Selector>
      <FollowPathSafely/>
    </Sequence>
  </Loop>
</BehaviorTree>
