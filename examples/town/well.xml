<BehaviorTree ID="UseWell">
  <Sequence>
    <GoTo goal="{object}"/>
    <Loop times="3"><Make what="buckets of water" takes="2min"/></Loop>
  </Sequence>
</BehaviorTree>
