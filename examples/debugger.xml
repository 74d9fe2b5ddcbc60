<root BTCPP_format="4" main_tree_to_execute="Guard">
  <BehaviorTree ID="Guard">
    <Keys>
      <Key name="sight" default="12" min="4" max="40" description="How far she sees, in metres"/>
      <Key name="alert" type="Alert" default="Calm"/>
      <Key name="stamina" default="100" description="Running uses it up, and a rest brings it back"/>
      <Key name="noise" type="Vec2" description="The game writes it when she hears something"/>
    </Keys>
    <ReactiveSelector>
      <When name="rest">
        <ScriptCondition name="is tired" code="stamina &lt; 40"/>
        <Sleep name="sit down" duration="3s"/>
        <Script code="stamina := 100"/>
      </When>
      <When name="fight">
        <Every duration="250ms"><SeesThief range="{sight}" found="{thief}"/></Every>
        <Script code="alert := 'Combat'"/>
        <SubTree ID="Attack" target="{thief}" stamina="{stamina}"/>
      </When>
      <OnEvent name="investigate" key="{noise}">
        <Script code="alert := 'Wary'"/>
        <Timeout duration="5s"><MoveTo goal="{noise}" speed="4"/></Timeout>
        <Sleep name="look around" duration="1s..2s"/>
      </OnEvent>
      <Sequence name="patrol">
        <Script code="alert := 'Calm'"/>
        <PickPost post="{post}"/>
        <MoveTo goal="{post}" speed="2.5"/>
        <Sleep name="stand guard" duration="500ms..2s"/>
      </Sequence>
    </ReactiveSelector>
  </BehaviorTree>

  <BehaviorTree ID="Attack">
    <Selector>
      <Cooldown duration="2s">
        <Sequence name="shoot">
          <Sleep name="aim" duration="400ms"/>
          <Shoot target="{target}"/>
        </Sequence>
      </Cooldown>
      <Sequence name="chase">
        <MoveTo goal="{target}" speed="6"/>
        <Script code="stamina -= 15"/>
      </Sequence>
    </Selector>
  </BehaviorTree>

  <BehaviorTree ID="Archer" extends="Guard">
    <Keys><Key name="sight" default="18"/></Keys>
  </BehaviorTree>
</root>
