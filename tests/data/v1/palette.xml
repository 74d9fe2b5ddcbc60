<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4">
  <TreeNodesModel>
    <Action ID="Cry" tickwood_palette="1">
      <input_port name="mood" type="Mood" tickwood_required="true" tickwood_key="true" tickwood_literal="String" tickwood_choices="Calm;Loud"/>
      <input_port name="times" type="unsigned int" tickwood_literal="u8"/>
    </Action>
    <Action ID="Pack" tickwood_palette="1">
      <output_port name="stall" type="Stall" tickwood_required="true" tickwood_key="true"/>
      <output_port name="serial" type="unsigned int" tickwood_required="true" tickwood_key="true"/>
    </Action>
    <Control ID="Relay" tickwood_palette="1"/>
    <Action ID="Wait" tickwood_palette="1"/>
    <Control ID="Sequencer" tickwood_builtin="true"/>
    <Control ID="Selector" tickwood_builtin="true"/>
    <Control ID="RandomSequence" tickwood_builtin="true"/>
    <Control ID="RandomSequencer" tickwood_builtin="true"/>
    <Control ID="RandomSelector" tickwood_builtin="true"/>
    <Control ID="Utility" tickwood_builtin="true"/>
    <Control ID="ReactiveSelector" tickwood_builtin="true"/>
    <Control ID="When" tickwood_builtin="true"/>
    <Decorator ID="Non" tickwood_builtin="true"/>
    <Decorator ID="Loop" tickwood_builtin="true">
      <input_port name="times"/>
      <input_port name="per_tick"/>
    </Decorator>
    <Control ID="LoopUntil" tickwood_builtin="true"/>
    <Decorator ID="UntilFails" tickwood_builtin="true"/>
    <Decorator ID="UntilFailsLimited" tickwood_builtin="true">
      <input_port name="times"/>
      <input_port name="on_limit"/>
      <input_port name="per_tick"/>
    </Decorator>
    <Decorator ID="LearnOnSuccess" tickwood_builtin="true">
      <input_port name="target"/>
    </Decorator>
    <Decorator ID="LearnOnFailure" tickwood_builtin="true">
      <input_port name="target"/>
    </Decorator>
    <Decorator ID="Cooldown" tickwood_builtin="true">
      <input_port name="duration"/>
      <input_port name="msec"/>
    </Decorator>
  </TreeNodesModel>
</root>
