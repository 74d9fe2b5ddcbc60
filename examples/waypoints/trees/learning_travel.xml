<!-- The paper's Figure 4.2: each time Move arrives, SetWaypoint learns where the player went. -->
<BehaviorTree ID="LearningTravel">
  <Sequence>
    <GeneratePath target="{target}" path="{path}"/>
    <LoopUntil>
      <AtTarget target="{target}"/>
      <SetWaypoint path="{path}" waypoint="{waypoint}"/>
      <LearnOnSuccess target="SetWaypoint">
        <Move waypoint="{waypoint}"/>
      </LearnOnSuccess>
    </LoopUntil>
  </Sequence>
</BehaviorTree>
