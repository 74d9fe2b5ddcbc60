<!-- The guard of Figure 1 in Tremblay's "Understanding and Evaluating Behaviour Trees". -->
<BehaviorTree ID="Guard">
  <Sequence>
    <SeesEnemy range="8" found="{enemy}"/>
    <Non>
      <Sequence name="escape">
        <HealthBelow points="35"/>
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
