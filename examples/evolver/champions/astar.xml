<?xml version="2.0" encoding="utf-8"?>
<Behavior>
  <Node Type="Root">
    <Node Type="Selector">
      <Node Type="Sequence">
        <Node Type="Condition" Operation="HasTimeToSpare"/>
        <Node Type="Condition" Operation="HasTimeToSpare"/>
        <Node Type="Condition" Operation="IsOnGround"/>
        <Node Type="Action" Operation="GetPathToNearbyCoin"/>
        <Node Type="Action" Operation="FollowPathSafely"/>
      </Node>
      <Node Type="Sequence">
        <Node Type="Condition" Operation="HasTimeToSpare"/>
        <Node Type="Condition" Operation="HasTimeToSpare"/>
        <Node Type="Condition" Operation="IsOnGround"/>
        <Node Type="Action" Operation="GetPathToRightMost"/>
        <Node Type="Action" Operation="FollowPathSafely"/>
      </Node>
      <Node Type="Sequence" Name="GoRight">
        <Node Type="Selector" Name="Replan">
          <Node Type="Sequence">
            <Node Type="Condition" Operation="IsFollowingPath"/>
            <Node Type="Filter" Filter_Type="Non">
              <Node Type="Condition" Operation="IsRightMostCloseToEnd"/>
            </Node>
          </Node>
          <Node Type="Action" Operation="GetPathToRightMost"/>
          <Node Type="Filter" Filter_Type="Non">
            <Node Type="Condition" Operation="Failure"/>
          </Node>
        </Node>
        <Node Type="Action" Operation="FollowPathSafely"/>
      </Node>
    </Node>
  </Node>
</Behavior>
