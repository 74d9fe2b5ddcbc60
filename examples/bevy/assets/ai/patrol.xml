<BehaviorTree ID="Patrol">
  <Sequence>
    <WalkTo place="20" speed="2"/>
    <Sleep duration="1s"/>
    <WalkTo place="0" speed="2"/>
  </Sequence>
</BehaviorTree>
