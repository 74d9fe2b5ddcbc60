<root BTCPP_format="4" main_tree_to_execute="Trader">
  <BehaviorTree ID="Trader">
    <Selector>
      <Sequence name="serve"><Near range="40"/><SubTree ID="Haggle"/></Sequence>
      <Sequence name="eat"><Below health="30"/><Work name="chew" ticks="3"/></Sequence>
      <Cooldown duration="8s"><Act name="count"/></Cooldown>
      <Parallel success_count="1"><Work name="sweep" ticks="3"/><Sleep duration="300ms"/></Parallel>
    </Selector>
  </BehaviorTree>
  <BehaviorTree ID="Haggle">
    <Selector>
      <Sequence><Roll per_cent="6"/><Act name="gift"/></Sequence>
      <Sequence><Roll per_cent="60"/><Work name="sell" ticks="2"/></Sequence>
      <Act name="refuse"/>
    </Selector>
  </BehaviorTree>
</root>
