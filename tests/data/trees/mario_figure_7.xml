 <?xml version="2.0" encoding="utf-8"?>
 <!-- A derivation of the grammar in Fig. 7 of Perez-Liebana and Nicolau, "Evolving Behaviour Tree Structures Using Grammatical Evolution". -->
 <Behavior>
 <Node Type="Root">
 <Node Type="Selector">
 <Node Type="Sequence">
 <Node Operation="EnemyAhead" Type="Condition" />
 <Node Filter_Type="Until_Fail_Lim" Times="2" Type="Filter">
 <Node Type="Sequence">
 <Node Operation="Shoot" Type="Action" />
 </Node>
 </Node>
 </Node>
 <Node Type="Sequence">
 <Node Name = "DefGoRight" Type="Selector">
  <Node Name = "DefPathPlanner" Type="Sequence">
    <Node Name="Recalculate" Type="Selector">
      <Node Filter_Type="NON" Type="Filter">
        <Node Operation="IsFollowingPath" Type="Condition"/>
      </Node>
      <Node Operation="IsRightMostCloseToEnd" Type="Condition"/>
    </Node>
    <Node Name="PathPlanner" Type="Selector">
      <Node Operation="GetPathToRightMost" Type="Action"/>
      <Node Operation="NoPathAction" Type="Action"/>
      <Node Name="JumpRightRunLong" Type="Sequence">
        <Node Operation="NOP" Type="Action"/>
        <Node Filter_Type="Loop" Times="25" Type="Filter">
          <Node Operation="JumpRightRun" Type="Action"/>
        </Node>
      </Node>
    </Node>
  </Node>
  <Node Name="Path Follower" Type="Sequence">
    <Node Operation="IsFollowingPath" Type="Condition"/>
    <Node Operation="FollowCurrentPath" Type="Action"/>
  </Node>
</Node>
 </Node>
 </Node>
 </Node>
 </Behavior>
