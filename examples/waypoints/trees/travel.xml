<!-- The paper's Figure 4.1: travel to {target} by a shortest path. -->
<BehaviorTree ID="Travel">
  <Sequence>
    <GeneratePath target="{target}" path="{path}"/>
    <LoopUntil>
      <AtTarget target="{target}"/>
      <SetWaypoint path="{path}" waypoint="{waypoint}"/>
      <Move waypoint="{waypoint}"/>
    </LoopUntil>
  </Sequence>
</BehaviorTree>
