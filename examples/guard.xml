<!-- The guard of Figure 1 in Tremblay's "Understanding and Evaluating Behaviour Trees". -->
<root BTCPP_format="4" main_tree_to_execute="Guard">
  <BehaviorTree ID="Guard">
    <Keys>
      <Key name="sight" default="8" min="2" max="12" description="How far she sees, in metres"/>
      <Key name="flees_below" default="35" min="0" max="100" description="In points of health"/>
    </Keys>
    <Sequence>
      <SeesEnemy range="{sight}" found="{enemy}"/>
      <Non>
        <Sequence name="escape">
          <HealthBelow points="{flees_below}"/>
          <Flee from="{enemy}"/>
        </Sequence>
      </Non>
      <RandomSelector name="tactics">
        <Shoot target="{enemy}"/>
        <Stab target="{enemy}"/>
        <ThrowGrenade target="{enemy}"/>
      </RandomSelector>
    </Sequence>
  </BehaviorTree>

  <BehaviorTree ID="Veteran" extends="Guard">
    <Keys><Key name="flees_below" default="10"/></Keys>
  </BehaviorTree>
</root>
