<root BTCPP_format="4" main_tree_to_execute="M"><include path="idle.xml"/>
<BehaviorTree ID="M"><ReactiveSelector>
<When name="w"><C/><Cooldown msec="50"><SubTree ID="S" n="2" k="{=}"/></Cooldown></When>
<Parallel success_count="1"><R _skipIf="@k > 1"/><Loop times="3"><F/></Loop><Sleep duration="0.1s"/></Parallel>
<Switch2 variable="{k}" case_1="1" case_2="a"><SubTree ID="Idle" _autoremap="true"/><F/><R/></Switch2>
</ReactiveSelector></BehaviorTree>
<BehaviorTree ID="S"><Sequence><Script code="k := n + 1"/><LoopInt queue="1;2" value="{v}"><R x="{v}"/></LoopInt></Sequence></BehaviorTree>
<TreeNodesModel><Condition ID="C"><input_port name="x" type="int" default="1"/></Condition><SubTree ID="S"><inout_port name="k"/></SubTree></TreeNodesModel>
</root>
