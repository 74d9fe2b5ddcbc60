<!-- Stands still until it sees the hero or is shot, then chases and bites her. -->
<BehaviorTree ID="Enemy">
  <Selector>
    <Sequence name="hunt">
      <Selector name="notice">
        <WasShot/>
        <SeesHero range="5"/>
      </Selector>
      <Selector>
        <Sequence name="eat">
          <TouchesHero/>
          <Stop/>
          <ForceSuccess>
            <Cooldown duration="2s">
              <Bite damage="4"/>
            </Cooldown>
          </ForceSuccess>
        </Sequence>
        <Chase/>
      </Selector>
    </Sequence>
    <Stop name="idle"/>
  </Selector>
</BehaviorTree>
