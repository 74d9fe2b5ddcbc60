<!-- Holds every sort of state that a save or a trace can. The samples beside it were made from it. -->
<root BTCPP_format="4" main_tree_to_execute="Fair">
  <BehaviorTree ID="Fair">
    <ParallelAll name="a/b[1]\" max_failures="9">
      <Sequence>
        <Script code="gone := 1; $open := true; word := 'go'"/>
        <UnsetBlackboard key="gone"/>
        <Pack stall="{stall}" serial="{serial}"/>
        <Script code="1 / 0"/>
      </Sequence>
      <IfThenElse><AlwaysFailure/><Wait/><Wait name="else"/></IfThenElse>
      <Switch2 variable="{word}" case_1="stop" case_2="go"><Wait/><Wait/><Wait/></Switch2>
      <TryCatch><AlwaysFailure/><Wait/></TryCatch>
      <LoopUntil><Non><AlwaysSuccess/></Non><AlwaysSuccess/><Wait/></LoopUntil>
      <LoopString queue="één;two;three;four;five;six;seven;eight" value="{item}"><AlwaysSuccess/></LoopString>
      <Fallback>
        <Inverter _skipIf="true"><Wait/></Inverter>
        <Timeout msec="150"><Wait/></Timeout>
        <Utility><Wait _score="1"/><Wait _score="2" name="best"/></Utility>
      </Fallback>
      <Sequence>
        <Fallback><AlwaysFailure _skipIf="true"/></Fallback>
        <LearnOnSuccess target="else"><Cooldown duration="1min"><AlwaysSuccess/></Cooldown></LearnOnSuccess>
        <Sleep duration="700ms"/>
      </Sequence>
      <Relay><AlwaysSuccess/><Wait/></Relay>
    </ParallelAll>
  </BehaviorTree>
</root>
