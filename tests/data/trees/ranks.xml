<BehaviorTree><Utility><RandomSelector _score="1"><F _weight="2"/><Timeout msec="60"><R/></Timeout></RandomSelector>
<LearnOnFailure target="C" _score="0.5"><LoopUntil><C/><UntilFailsLimited times="2"><R/></UntilFailsLimited></LoopUntil></LearnOnFailure></Utility></BehaviorTree>
