<?xml version="1.0" encoding="UTF-8"?>
<!-- Not evolved: the best of 29 short trees written from the leaves of reactive-plus, on generated levels. -->
<BehaviorTree ID="ReactiveByHand">
  <Selector>
    <SubTree ID="LeaveDeadEndAhead"/>
    <SubTree ID="SlideUnderAhead"/>
    <Sequence name="back off and try higher up">
      <IsStuck/>
      <Loop times="2"><SubTree ID="JumpLeftRunLong"/></Loop>
      <Loop times="20"><SubTree ID="RunLeftSafe"/></Loop>
      <Loop times="5"><SubTree ID="JumpRightLong"/></Loop>
    </Sequence>
    <Sequence name="let go of Speed, to shoot next">
      <EnemyAhead/><Non><CanIFire/></Non><IsFireMode/><JumpRight/>
    </Sequence>
    <Sequence name="run on open ground">
      <IsOnGround/>
      <Non><Selector><WallAhead/><HoleAhead/><EnemyAhead/><IsJumpPlatformUpAhead/></Selector></Non>
      <RunRight/>
    </Sequence>
    <Sequence><CanIJump/><JumpRightRun/></Sequence>
    <Sequence><IsOnGround/><WalkRight/></Sequence>
    <JumpRightRun/>
  </Selector>
</BehaviorTree>
