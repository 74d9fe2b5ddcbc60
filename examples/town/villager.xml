<BehaviorTree ID="Villager">
  <Keys>
    <Key name="hour" type="Hour" default="Night" description="The game writes it at dawn and at dusk"/>
    <Key name="bell" type="Spot" description="The game writes where the fire is"/>
    <Key name="home" type="Spot"/>
    <Key name="workplace" type="Spot"/>
    <Key name="use" description="The tree of the thing that she is off to use"/>
    <Key name="object" type="Spot" description="Where that thing stands"/>
  </Keys>
  <ReactiveSelector>
    <OnEvent name="fire" key="{bell}" restart="false">
      <GoTo goal="{bell}" speed="3"/>
      <Sleep name="douse" duration="10min..20min"/>
    </OnEvent>
    <When name="sleep">
      <ScriptCondition code="hour == 'Night'"/>
      <GoTo goal="{home}"/>
      <Doze/>
    </When>
    <When name="shelter">
      <Every duration="5min..10min"><IsRaining/></Every>
      <GoTo goal="{home}" speed="2"/>
      <Doze/>
    </When>
    <When name="errand">
      <ScriptCondition code="is_set(use)"/>
      <ForceSuccess><SubTree ID="{use}" among="Use*" object="{object}"/></ForceSuccess>
      <UnsetBlackboard key="use"/>
    </When>
    <Sequence name="work">
      <GoTo goal="{workplace}"/>
      <Sleep name="toil" duration="45min..90min"/>
      <PickErrand tree="{use}" at="{object}"/>
    </Sequence>
  </ReactiveSelector>
</BehaviorTree>
