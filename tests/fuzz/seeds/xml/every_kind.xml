<root BTCPP_format="4" main_tree_to_execute="All">
<BehaviorTree ID="All"><Sequence>
<RunOnce><Script code="k := 1; n := 2; t := 'a'; r := 0.1; b := true; $s := 0xFFFFFFFFFFFFFFFF"/></RunOnce>
<ParallelAll>
<SubTree ID="Lists" _autoremap="true"/>
<SubTree ID="Branches" k="{=}" t="b"/>
<SubTree ID="Loops" n="3"/>
<SubTree ID="Timers" r="{r}"/>
<SubTree ID="Keys" _autoremap="true"/>
<SubTree ID="Events" k="{k}"/>
<SubTree ID="Routes"/>
<SubTree ID="Choices" t="{t}"/>
</ParallelAll></Sequence></BehaviorTree>
<BehaviorTree ID="Lists"><Parallel success_count="-1" failure_count="{n}">
<SequenceWithMemory><S/><R name="walk"/><X _skipIf="k == 2"/></SequenceWithMemory>
<RandomSequence><R _weight="n"/><X _weight="0"/><S _onSuccess="k += 1"/></RandomSequence>
<RandomSelector><F/><X/></RandomSelector>
<Utility><X _score="k"/><R _score="r * 9" _while="k != 3" _onHalted="k := 0"/></Utility>
<AsyncFallback><F/><AsyncSequence><S/><R/></AsyncSequence></AsyncFallback>
<Mix><R/><Fallback><X _failureIf="!b"/><R _successIf="k == 4" _post="b = !b"/></Fallback></Mix>
</Parallel></BehaviorTree>
<BehaviorTree ID="Branches"><Parallel policy="majority">
<ReactiveSelector><When><C/><Cooldown msec="90"><X/></Cooldown></When><R _onFailure="@k := 5"/></ReactiveSelector>
<ReactiveSequence><C/><Inverter><R/></Inverter></ReactiveSequence>
<IfThenElse><X/><R/><ForceFailure><R/></ForceFailure></IfThenElse>
<WhileDoElse><C/><R/><ForceSuccess><X/></ForceSuccess></WhileDoElse>
<Switch2 variable="{k}" case_1="1" case_2="{t}"><R/><X/><R/></Switch2>
<TryCatch catch_on_halt="true"><S/><X/><R/></TryCatch>
</Parallel></BehaviorTree>
<BehaviorTree ID="Loops"><ParallelAll max_failures="2">
<Loop times="{n}" per_tick="true"><X/></Loop>
<LoopUntil><C/><R/><X/></LoopUntil>
<UntilFails><X/></UntilFails>
<UntilFailsLimited times="2" on_limit="failure"><R/></UntilFailsLimited>
<Repeat num_cycles="2"><RetryUntilSuccessful num_attempts="-1"><X/></RetryUntilSuccessful></Repeat>
<KeepRunningUntilFailure><LearnOnSuccess target="pupil"><C name="pupil"/></LearnOnSuccess></KeepRunningUntilFailure>
<Sequence><S out="{q}"/><LoopInt queue="{q}" value="{v}"><X in="{v}"/></LoopInt></Sequence>
<LoopString queue="a;b" value="{w}" if_empty="SKIPPED"><R/></LoopString>
</ParallelAll></BehaviorTree>
<BehaviorTree ID="Timers"><Parallel policy="race">
<Sleep duration="0.2s"/><Delay duration="{r}"><R/></Delay><Timeout msec="150"><Loop><X/></Loop></Timeout>
</Parallel></BehaviorTree>
<BehaviorTree ID="Keys"><ParallelAll>
<Precondition if="k != 0" else="RUNNING"><R/></Precondition>
<BlackboardCheckInt value_A="{k}" value_B="1" return_on_mismatch="SUCCESS"><R/></BlackboardCheckInt>
<SkipUnlessUpdated entry="k"><R/></SkipUnlessUpdated>
<WaitValueUpdate entry="t"><SetBlackboard output_key="u" value="{t}"/></WaitValueUpdate>
<Fallback><WasEntryUpdated entry="u"/><ScriptCondition code="t == 'b'"/><AlwaysFailure/><UnsetBlackboard key="u"/><AlwaysSuccess/></Fallback>
</ParallelAll></BehaviorTree>
<BehaviorTree ID="Events"><ReactiveSelector>
<OnEvent key="{k}"><W/><R/></OnEvent>
<OnEvent key="{$s}" restart="false"><W/></OnEvent>
<When><Every duration="0.1s..0.3s"><C/></Every><Cooldown duration="1s" on="any" start_cooling="true"><W/></Cooldown></When>
<Loop><Sequence><W/><Sleep duration="0.1s..0.2s"/></Sequence></Loop>
</ReactiveSelector></BehaviorTree>
<BehaviorTree ID="Routes"><Keys>
<Key name="route" type="Vec2[]" default="1,2;3,4;5,6"/><Key name="alert" type="Alert" default="Calm"/><Key name="pace" default="2" min="1" max="9"/>
</Keys><ParallelAll>
<Timeout msec="150"><ForEach list="{route}" item="{at}" resume="true"><R _post="x := at.x * pace"/></ForEach></Timeout>
<ForEach list="1;2;3" item="{i}"><X _onSuccess="alert := i > 1 ? 'Combat' : 'Calm'"/></ForEach>
<Switch variable="{alert}" case_1="Calm"><W/><R/></Switch>
</ParallelAll></BehaviorTree>
<BehaviorTree ID="Choices"><Sequence>
<Script code="use := random(0, 2) > 1 ? 'UseSofa' : t == 'a' ? 'UseBench' : 'UseWell'"/><SubTree ID="{use}" among="Use*"/>
</Sequence></BehaviorTree>
<BehaviorTree ID="UseBench"><Keys><Key name="rest" type="duration" default="0.1s"/></Keys><Sequence><R _post="sat := 1"/><Sleep duration="{rest}"/></Sequence></BehaviorTree>
<BehaviorTree ID="UseSofa" extends="UseBench"><Keys><Key name="rest" default="0.2s"/></Keys></BehaviorTree>
<BehaviorTree ID="UseWell"><Cooldown msec="200"><OnEvent key="{@k}"><R out="{q}"/></OnEvent></Cooldown></BehaviorTree>
</root>
