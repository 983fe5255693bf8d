{#- It has no rewards and no ending but death: the rules judge from its observations. -#}
<Mission xmlns="http://ProjectMalmo.microsoft.com">
  <About><Summary>{{ task.name }}</Summary></About>
  <ModSettings><MsPerTick>{{ MS_PER_TICK }}</MsPerTick></ModSettings>
  <ServerSection>
    <ServerInitialConditions>
      <Time>
        <StartTime>{{ task.world.time }}</StartTime>
        <AllowPassageOfTime>{{ task.world.time_runs | lower }}</AllowPassageOfTime>
      </Time>
      <Weather>clear</Weather>
    </ServerInitialConditions>
    <ServerHandlers>
      <FlatWorldGenerator generatorString="{{ VOID }}" forceReset="true"/>
      <DrawingDecorator>
        {#- minerl groups these by tag, which keeps the order of the blocks as all are cuboids. #}
        {%- for block, x1, y1, z1, x2, y2, z2 in scene.boxes -%}
        <DrawCuboid type="{{ NAMES[block] }}" x1="{{ x1 }}" y1="{{ y1 }}" z1="{{ z1 }}" x2="{{ x2 }}" y2="{{ y2 }}" z2="{{ z2 }}"/>
        {%- endfor %}
        {%- for thing, x, y, z in scene.items -%}
        <DrawItem type="{{ NAMES[thing] }}" x="{{ x }}" y="{{ y }}" z="{{ z }}"/>
        {%- endfor %}
        {%- for kind, x, y, z in scene.summoned -%}
        <DrawEntity type="{{ MOB_NAMES[kind] }}" x="{{ x }}" y="{{ y }}" z="{{ z }}"/>
        {%- endfor -%}
      </DrawingDecorator>
      <ServerQuitWhenAnyAgentFinishes/>
    </ServerHandlers>
  </ServerSection>
  <AgentSection mode="Survival">
    <Name>MineRLAgent0</Name>
    <AgentStart>
      {%- set x, y, z = scene.position %}
      <Placement x="{{ x }}" y="{{ y }}" z="{{ z }}" yaw="{{ scene.yaw }}" pitch="{{ scene.pitch }}"/>
      <Inventory>
        {%- for thing, count, _ in stacks_of(task.player.kit) -%}
        <InventoryObject slot="{{ loop.index0 }}" type="{{ NAMES[thing] }}" metadata="0" quantity="{{ count }}"/>
        {%- endfor -%}
      </Inventory>
      {%- if scene.food < FULL_FOOD %}
      <StartingFood food="{{ scene.food }}" foodSaturation="0"/>
      {%- endif %}
      {%- if task.world.break_speed != 1 %}
      <BreakSpeedMultiplier>{{ task.world.break_speed }}</BreakSpeedMultiplier>
      {%- endif %}
    </AgentStart>
    <AgentHandlers>
      <VideoProducer>
        <Width>{{ task.frame_size[1] }}</Width>
        <Height>{{ task.frame_size[0] }}</Height>
      </VideoProducer>
      <ObservationFromFullStats/>
      <ObservationFromRay/>
      <HumanLevelCommands/>
      <CameraCommands/>
      <ChatCommands/>
      <PauseCommand/>
      <ObservationFromFullInventory flat="false"/>
      <ObservationFromNearbyEntities>
        <Range name="{{ ENTITIES }}" xrange="{{ 4 * EXTENT }}" yrange="{{ TOP }}" zrange="{{ 4 * EXTENT }}"/>
      </ObservationFromNearbyEntities>
      <ObservationFromGrid>
        <Grid name="{{ GRID }}">
          {%- for x, y, z in task.grid %}
          <{{ loop.cycle("min", "max") }} x="{{ x }}" y="{{ y }}" z="{{ z }}"/>
          {%- endfor %}
        </Grid>
      </ObservationFromGrid>
    </AgentHandlers>
  </AgentSection>
</Mission>
