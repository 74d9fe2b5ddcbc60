<?xml version="2.0" encoding="utf-8"?>
<Behavior>
  <Node Type="Root">
    <Node Type="Selector">
      <Node Type="Sequence">
        <Node Type="Condition" Operation="HasTimeToSpare"/>
        <Node Type="Filter" Filter_Type="Non">
          <Node Type="Condition" Operation="IsFalling"/>
        </Node>
        <Node Type="Condition" Operation="IsPushableUp"/>
        <Node Type="Condition" Operation="CanIJump"/>
        <Node Type="Filter" Filter_Type="Loop" Times="2">
          <Node Type="Action" Operation="VerticalJump"/>
        </Node>
      </Node>
      <Node Type="Sequence">
        <Node Type="Condition" Operation="HasTimeToSpare"/>
        <Node Type="Filter" Filter_Type="Non">
          <Node Type="Condition" Operation="IsFalling"/>
        </Node>
        <Node Type="Action" Operation="GetPathToNearbyQuestion"/>
        <Node Type="Action" Operation="FollowPathSafely"/>
      </Node>
      <Node Type="Sequence">
        <Node Type="Condition" Operation="HasTimeToSpare"/>
        <Node Type="Action" Operation="GetPathToNearbyCoin"/>
        <Node Type="Action" Operation="FollowPathSafely"/>
      </Node>
      <Node Type="Sequence">
        <Node Type="Condition" Operation="HasTimeToSpare"/>
        <Node Type="Condition" Operation="IsPushableUp"/>
        <Node Type="Condition" Operation="CanIJump"/>
        <Node Type="Filter" Filter_Type="Loop" Times="2">
          <Node Type="Action" Operation="VerticalJump"/>
        </Node>
      </Node>
      <Node Type="Sequence">
        <Node Type="Condition" Operation="HasTimeToSpare"/>
        <Node Type="Action" Operation="GetPathToNearbyQuestion"/>
        <Node Type="Action" Operation="FollowPathSafely"/>
      </Node>
      <Node Type="Sequence">
        <Node Type="Action" Operation="GetPathToClosestItem"/>
        <Node Type="Action" Operation="FollowPathSafely"/>
      </Node>
      <Node Type="Sequence" Name="GoRight">
        <Node Type="Filter" Filter_Type="Loop" Times="1">
          <Node Type="Action" Operation="GetPathToRightMost"/>
        </Node>
        <Node Type="Action" Operation="FollowPathSafely"/>
      </Node>
    </Node>
  </Node>
</Behavior>
