<?xml version="1.0" encoding="UTF-8"?>
<Behavior>
  <Node Type="Root">
    <Node Type="Selector">
      <Node Type="Sequence">
        <Node Type="Action" Operation="IsARightTrap"/>
        <Node Type="Filter" Filter_Type="Loop" Times="2">
          <Node Name="RunRightSafe" Type="Selector">
            <Node Type="Sequence">
              <Node Type="Selector">
                <Node Type="Action" Operation="HoleAhead"/>
                <Node Type="Action" Operation="ObstacleAhead"/>
              </Node>
              <Node Name="JumpRightRunLong" Type="Sequence">
                <Node Type="Action" Operation="NOP"/>
                <Node Type="Filter" Filter_Type="Loop" Times="9">
                  <Node Type="Action" Operation="JumpRightRun"/>
                </Node>
              </Node>
            </Node>
            <Node Type="Sequence">
              <Node Type="Action" Operation="JumpableEnemyAhead"/>
              <Node Name="JumpRightShort" Type="Sequence">
                <Node Type="Action" Operation="NOP"/>
                <Node Type="Filter" Filter_Type="Loop" Times="3">
                  <Node Type="Action" Operation="JumpRight"/>
                </Node>
              </Node>
            </Node>
            <Node Type="Sequence">
              <Node Type="Action" Operation="NoJumpableEnemyAhead"/>
              <Node Name="JumpRightRunLong" Type="Sequence">
                <Node Type="Action" Operation="NOP"/>
                <Node Type="Filter" Filter_Type="Loop" Times="9">
                  <Node Type="Action" Operation="JumpRightRun"/>
                </Node>
              </Node>
            </Node>
            <Node Type="Action" Operation="RunRight"/>
          </Node>
        </Node>
        <Node Type="Filter" Filter_Type="Non">
          <Node Type="Filter" Filter_Type="Until_Fails_Limited" Times="20">
            <Node Type="Sequence">
              <Node Type="Filter" Filter_Type="Non">
                <Node Type="Action" Operation="EnemyAhead"/>
              </Node>
              <Node Name="RunLeftSafe" Type="Selector">
                <Node Type="Sequence">
                  <Node Type="Selector">
                    <Node Type="Action" Operation="HoleBack"/>
                    <Node Type="Action" Operation="ObstacleBack"/>
                  </Node>
                  <Node Name="JumpLeftRunLong" Type="Sequence">
                    <Node Type="Action" Operation="NOP"/>
                    <Node Type="Filter" Filter_Type="Loop" Times="9">
                      <Node Type="Action" Operation="JumpLeftRun"/>
                    </Node>
                  </Node>
                </Node>
                <Node Type="Sequence">
                  <Node Type="Action" Operation="JumpableEnemyBack"/>
                  <Node Name="JumpLeftShort" Type="Sequence">
                    <Node Type="Action" Operation="NOP"/>
                    <Node Type="Filter" Filter_Type="Loop" Times="3">
                      <Node Type="Action" Operation="JumpLeft"/>
                    </Node>
                  </Node>
                </Node>
                <Node Type="Sequence">
                  <Node Type="Action" Operation="NoJumpableEnemyBack"/>
                  <Node Name="JumpLeftRunLong" Type="Sequence">
                    <Node Type="Action" Operation="NOP"/>
                    <Node Type="Filter" Filter_Type="Loop" Times="9">
                      <Node Type="Action" Operation="JumpLeftRun"/>
                    </Node>
                  </Node>
                </Node>
                <Node Type="Action" Operation="RunLeft"/>
              </Node>
            </Node>
          </Node>
        </Node>
        <Node Name="JumpRightRunLong" Type="Sequence">
          <Node Type="Action" Operation="NOP"/>
          <Node Type="Filter" Filter_Type="Loop" Times="9">
            <Node Type="Action" Operation="JumpRightRun"/>
          </Node>
        </Node>
        <Node Type="Filter" Filter_Type="Loop" Times="4">
          <Node Name="JumpLeftRunLong" Type="Sequence">
            <Node Type="Action" Operation="NOP"/>
            <Node Type="Filter" Filter_Type="Loop" Times="9">
              <Node Type="Action" Operation="JumpLeftRun"/>
            </Node>
          </Node>
        </Node>
      </Node>
      <Node Type="Sequence">
        <Node Type="Action" Operation="IsStuck"/>
        <Node Type="Filter" Filter_Type="Loop" Times="2">
          <Node Name="JumpLeftRunLong" Type="Sequence">
            <Node Type="Action" Operation="NOP"/>
            <Node Type="Filter" Filter_Type="Loop" Times="9">
              <Node Type="Action" Operation="JumpLeftRun"/>
            </Node>
          </Node>
        </Node>
        <Node Type="Filter" Filter_Type="Non">
          <Node Type="Filter" Filter_Type="Until_Fails_Limited" Times="20">
            <Node Type="Sequence">
              <Node Type="Filter" Filter_Type="Non">
                <Node Type="Action" Operation="EnemyAhead"/>
              </Node>
              <Node Name="RunLeftSafe" Type="Selector">
                <Node Type="Sequence">
                  <Node Type="Selector">
                    <Node Type="Action" Operation="HoleBack"/>
                    <Node Type="Action" Operation="ObstacleBack"/>
                  </Node>
                  <Node Name="JumpLeftRunLong" Type="Sequence">
                    <Node Type="Action" Operation="NOP"/>
                    <Node Type="Filter" Filter_Type="Loop" Times="9">
                      <Node Type="Action" Operation="JumpLeftRun"/>
                    </Node>
                  </Node>
                </Node>
                <Node Type="Sequence">
                  <Node Type="Action" Operation="JumpableEnemyBack"/>
                  <Node Name="JumpLeftShort" Type="Sequence">
                    <Node Type="Action" Operation="NOP"/>
                    <Node Type="Filter" Filter_Type="Loop" Times="3">
                      <Node Type="Action" Operation="JumpLeft"/>
                    </Node>
                  </Node>
                </Node>
                <Node Type="Sequence">
                  <Node Type="Action" Operation="NoJumpableEnemyBack"/>
                  <Node Name="JumpLeftRunLong" Type="Sequence">
                    <Node Type="Action" Operation="NOP"/>
                    <Node Type="Filter" Filter_Type="Loop" Times="9">
                      <Node Type="Action" Operation="JumpLeftRun"/>
                    </Node>
                  </Node>
                </Node>
                <Node Type="Action" Operation="RunLeft"/>
              </Node>
            </Node>
          </Node>
        </Node>
        <Node Name="JumpRightRunLong" Type="Sequence">
          <Node Type="Action" Operation="NOP"/>
          <Node Type="Filter" Filter_Type="Loop" Times="9">
            <Node Type="Action" Operation="JumpRightRun"/>
          </Node>
        </Node>
        <Node Type="Filter" Filter_Type="Loop" Times="4">
          <Node Name="JumpRightLong" Type="Sequence">
            <Node Type="Action" Operation="NOP"/>
            <Node Type="Filter" Filter_Type="Loop" Times="9">
              <Node Type="Action" Operation="JumpRight"/>
            </Node>
          </Node>
        </Node>
      </Node>
      <Node Name="Default" Type="Selector">
        <Node Name="RunAndJump" Type="Selector">
          <Node Type="Sequence">
            <Node Type="Selector">
              <Node Type="Action" Operation="CanIJump"/>
              <Node Type="Filter" Filter_Type="Non">
                <Node Type="Action" Operation="IsOnGround"/>
              </Node>
            </Node>
            <Node Type="Action" Operation="JumpRightRun"/>
          </Node>
          <Node Type="Action" Operation="RunRight"/>
        </Node>
      </Node>
    </Node>
  </Node>
</Behavior>
