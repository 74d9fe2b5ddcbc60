<BehaviorTree ID="UseBench">
  <Sequence>
    <GoTo goal="{object}"/>
    <Sleep name="sit" duration="10min..30min"/>
  </Sequence>
</BehaviorTree>
