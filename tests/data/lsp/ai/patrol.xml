<BehaviorTree ID="Patrol">
  <Sequence>
    <MoveTo goal="{goal}"/>
    <Shout/>
  </Sequence>
</BehaviorTree>
