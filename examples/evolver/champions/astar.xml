<?xml version="1.0" encoding="UTF-8"?>
<Behavior>
  <Node Type="Root">
    <Node Type="Selector">
      <Node Type="Sequence">
        <Node Type="Action" Operation="HasTimeToSpare"/>
        <Node Type="Action" Operation="HasTimeToSpare"/>
        <Node Type="Action" Operation="IsOnGround"/>
        <Node Type="Action" Operation="GetPathToNearbyCoin"/>
        <Node Type="Action" Operation="FollowPathSafely"/>
      </Node>
      <Node Type="Sequence">
        <Node Type="Action" Operation="HasTimeToSpare"/>
        <Node Type="Action" Operation="HasTimeToSpare"/>
        <Node Type="Action" Operation="IsOnGround"/>
        <Node Type="Action" Operation="GetPathToRightMost"/>
        <Node Type="Action" Operation="FollowPathSafely"/>
      </Node>
      <Node Name="GoRight" Type="Sequence">
        <Node Name="Replan" Type="Selector">
          <Node Type="Sequence">
            <Node Type="Action" Operation="IsFollowingPath"/>
            <Node Type="Filter" Filter_Type="Non">
              <Node Type="Action" Operation="IsRightMostCloseToEnd"/>
            </Node>
          </Node>
          <Node Type="Action" Operation="GetPathToRightMost"/>
          <Node Type="Filter" Filter_Type="Non">
            <Node Type="Action" Operation="Failure"/>
          </Node>
        </Node>
        <Node Type="Action" Operation="FollowPathSafely"/>
      </Node>
    </Node>
  </Node>
</Behavior>
