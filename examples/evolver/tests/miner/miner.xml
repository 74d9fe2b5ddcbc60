<BehaviorTree ID="Miner">
  <Keys>
    <Key name="speed" default="2" min="1" max="10"/>
    <Key name="strokes" default="5" min="1" max="20"/>
    <Key name="rest" default="30s" min="1s" max="60s"/>
  </Keys>
  <Sequence>
    <Repeat num_cycles="{strokes}"><Drill speed="{speed}"/></Repeat>
    <Sleep duration="{rest}"/>
  </Sequence>
</BehaviorTree>
