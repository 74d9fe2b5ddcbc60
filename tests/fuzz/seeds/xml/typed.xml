<root BTCPP_format="4"><include path="idle.xml"/>
<BehaviorTree ID="Npc"><Twice><Sequence>
<Go to="1;2.5" pace="Run" wait="1.5s" seen="{k}" count="{@n}"/><Say text="é &amp; &#65;" loud="true" ids="1;2" key="x"/>
<SubTree ID="Idle"/></Sequence></Twice></BehaviorTree>
<TreeNodesModel><Action ID="Say"><input_port name="loud" type="bool" default="false">Why</input_port></Action></TreeNodesModel>
</root>
