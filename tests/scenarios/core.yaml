# The main job under `perception-dc`. Lengths are feet; test_scenarios.py gives the format.

- name: a lantern reveals a lurker, once
  player: [mira]
  scene:
    ambient: dark
    tokens:
      - {id: mira, at: [10, 50], stats: {wisdom: 14, skills: [perception]}}
      - {id: goblin, name: Snikt, label: A green lurker, at: [60, 50], hide: 8}
  steps:
    - {levels: {mira: {goblin: unaware}}, secret: [goblin, Snikt, lurker]}
    - do: {type: put, lights: [{id: lantern, at: [60, 80], bright: 20, dim: 40}]}
      detects: [[mira, goblin]]
      levels: {mira: {goblin: seen}}
      told: [A green lurker]
      secret: [goblin, Snikt]
    - {do: {type: put, lights: [{id: lantern, "on": false}]}, levels: {mira: {goblin: aware}}}
    - {do: {type: put, lights: [{id: lantern, "on": true}]}, levels: {mira: {goblin: seen}}}

- name: dim light costs five, ties go to the hider, and daylight ends it
  player: [mira]
  scene:
    ambient: dim
    tokens:
      - {id: mira, at: [10, 50], stats: {wisdom: 14, skills: [perception]}}
      - {id: goblin, label: A goblin, at: [60, 50], hide: 9}
  steps:
    - {levels: {mira: {goblin: unaware}}, secret: [goblin]}
    - {do: {type: set-scene, ambient: bright}, detects: [[mira, goblin]]}

- name: advantage and disadvantage cancel and never stack
  scene:
    ambient: dim
    zones: [{id: mist, polygon: [[50, 40], [70, 40], [70, 60], [50, 60]], obscures: light}]
    tokens:
      - {id: plain, at: [10, 45], stats: {passive: 13}}
      - {id: keen, at: [10, 50], stats: {passive: 13}, conditions: [advantage]}
      - {id: weary, at: [10, 55], stats: {passive: 13}, conditions: [disadvantage]}
      - {id: rogue, at: [60, 50]}
  steps:
    - {do: {type: hide, token: rogue, total: 13}, levels: {keen: {rogue: aware}}}
    - {do: {type: hide, token: rogue, total: 12}, detects: [[keen, rogue]]}
    - {do: {type: hide, token: rogue, total: 7}, detects: [[keen, rogue], [plain, rogue], [weary, rogue]]}

- name: a walk halts where the mover spots an ambusher
  player: [mira]
  scene:
    ambient: dark
    tokens:
      - {id: mira, at: [10, 50], senses: {darkvision: 60}, stats: {passive: 16}}
      - {id: goblin, at: [120, 50], hide: 10}
  steps:
    - do: {type: move, token: mira, path: [[110, 50]]}
      by: player
      detects: [[mira, goblin]]
      result: {at: [60, 50], halted: true}

- name: a glimpse in mid-move counts
  scene:
    walls: [{id: north, a: [50, 0], b: [50, 45]}, {id: south, a: [50, 45], b: [70, 45]},
            {id: north2, a: [70, 55], b: [50, 55]}, {id: south2, a: [50, 55], b: [50, 200]}]
    tokens:
      - {id: guard, at: [20, 50]}
      - {id: rogue, at: [80, 10], hide: 25}
  steps:
    - do: {type: move, token: rogue, path: [[80, 90]]}
      detects: [[guard, rogue]]
      result: {at: [80, 90], halted: false}
      levels: {guard: {rogue: aware}}

- name: a carried torch lights the way ahead
  scene:
    ambient: dark
    tokens:
      - {id: mira, at: [10, 50], light: {bright: 20, dim: 40}}
      - {id: goblin, at: [100, 50], hide: 30}
  steps:
    - {do: {type: move, token: mira, path: [[70, 50]]}, result: {halted: false}, levels: {goblin: {mira: seen}}}
    - {do: {type: move, token: mira, path: [[95, 50]]}, detects: [[mira, goblin]], result: {at: [80, 50]}}

- name: one member's find tells the group of a presence, not a place
  player: [borin]
  scene:
    ambient: dark
    tokens:
      - {id: mira, at: [10, 50], group: party, senses: {darkvision: 60}, stats: {passive: 18}}
      - {id: borin, at: [10, 55], group: party}
      - {id: goblin, label: A goblin, at: [60, 50], hide: 10, staged: true}
  steps:
    - {secret: [goblin]}
    - do: {type: put, tokens: [{id: goblin, staged: false}]}
      detects: [[mira, goblin]]
      levels: {mira: {goblin: seen}, borin: {goblin: aware}}
      secret: [goblin]

- name: a still hider is silent; a moving one is heard, not seen
  player: [mira]
  scene:
    ambient: dark
    tokens:
      - {id: mira, at: [10, 50], stats: {passive: 14}}
      - {id: goblin, name: Snikt, label: A goblin, at: [30, 50], hide: 12}
  steps:
    - {levels: {mira: {goblin: unaware}}}
    - do: {type: move, token: goblin, path: [[30, 55]]}
      detects: [[mira, goblin]]
      levels: {mira: {goblin: located}}
      secret: [goblin, Snikt]

- name: no hiding in plain view, and no refusal because of an unseen watcher
  scene:
    ambient: dark
    lights: [{id: lamp, at: [20, 50], bright: 15, dim: 15}]
    tokens:
      - {id: rogue, at: [20, 50]}
      - {id: guard, at: [30, 50]}
  steps:
    - {do: {type: hide, token: rogue, total: 20}, error: cannot-hide}
    - {do: {type: move, token: guard, path: [[90, 50]]}}
    - {do: {type: hide, token: rogue, total: 20}, detects: [[guard, rogue]]}

- name: a distracted guard can be approached from behind
  scene:
    tokens:
      - {id: guard, at: [50, 50], facing: 0, conditions: [distracted]}
      - {id: rogue, at: [10, 50], hide: 15}
  steps:
    - {do: {type: move, token: rogue, path: [[45, 50]]}, levels: {guard: {rogue: unaware}}}
    - {do: {type: put, tokens: [{id: guard, conditions: []}]}, detects: [[guard, rogue]]}

- name: an attack from hiding has advantage and gives the place away
  scene:
    ambient: dark
    tokens:
      - {id: mira, at: [10, 50]}
      - {id: goblin, at: [60, 50], hide: 25, senses: {darkvision: 60}}
  steps:
    - do: {type: attack, token: goblin, target: mira}
      result: {mode: advantage}
      detects: [[mira, goblin]]
      levels: {mira: {goblin: located}}
    - {do: {type: attack, token: mira, target: goblin}, result: {mode: disadvantage}}
    - {do: {type: move, token: goblin, path: [[70, 50]]}, levels: {mira: {goblin: aware}}}

- name: a search places an invisible hider by ear only
  player: [mira]
  scene:
    tokens:
      - {id: mira, at: [10, 50], stats: {passive: 12}}
      - {id: quasit, label: A quasit, at: [25, 50], hide: 16, conditions: [invisible]}
  steps:
    - {do: {type: search, token: mira, total: 16}}
    - do: {type: search, token: mira, total: 19}
      detects: [[mira, quasit]]
      levels: {mira: {quasit: located}}
      secret: [quasit]

- name: a secret door is a wall until found, and is found once
  player: [scout]
  scene:
    walls: [{id: west, a: [0, 55], b: [57.5, 55]}, {id: east, a: [62.5, 55], b: [200, 55]},
            {id: panel, a: [57.5, 55], b: [62.5, 55], door: closed, secret: true, concealment: 13, notice: 10}]
    tokens: [{id: scout, at: [20, 50], stats: {passive: 15}}]
  steps:
    - {secret: [panel, hidden-object-detected]}
    - {do: {type: move, token: scout, path: [[100, 50]], halt: false}, detects: [[scout, panel]], told: [hidden-object-detected]}
    - {do: {type: move, token: scout, path: [[20, 50]]}, result: {halted: false}}

- name: the sharp-eyed stop short of a pit, and the dull fall in
  scene:
    objects: [{id: pit, kind: trap, at: [100, 50], concealment: 12, trigger: 2.5}]
    tokens:
      - {id: mira, at: [20, 50], stats: {passive: 14}}
      - {id: borin, at: [150, 50], stats: {passive: 9}}
  steps:
    - {do: {type: move, token: borin, path: [[60, 50]]}, emits: [trap-sprung], result: {at: [100, 50], halted: true}}
    - {do: {type: put, objects: [{id: pit2, kind: trap, at: [20, 150], concealment: 12, trigger: 2.5}]}}
    - {do: {type: move, token: mira, path: [[20, 190]]}, detects: [[mira, pit2]], result: {at: [20, 120], halted: true}}

- name: players keep to their own tokens and their side of the wall
  player: [mira]
  scene:
    walls: [{id: wall, a: [50, 0], b: [50, 200]}]
    tokens: [{id: mira, at: [40, 50]}, {id: ogre, at: [90, 50]}]
  steps:
    - {do: {type: move, token: ogre, path: [[95, 50]]}, by: player, error: not-found}
    - {do: {type: move, token: mira, path: [[60, 50]]}, by: player, error: blocked}
    - {do: {type: hide, token: mira, total: 30}, by: player, error: forbidden}
    - {do: {type: set-scene, ambient: dark}, by: player, error: forbidden}

- name: nobody sees through magical darkness, or out of it
  scene:
    lights: [{id: gloom, at: [90, 50], dim: 15, darkness: true}]
    tokens:
      - {id: dwarf, at: [20, 50], senses: {darkvision: 120}}
      - {id: inside, at: [90, 50]}
      - {id: beyond, at: [160, 50]}
  steps:
    - {levels: {dwarf: {inside: unaware, beyond: unaware}, inside: {dwarf: unaware}}}
    - {do: {type: remove, ids: [gloom]}, levels: {dwarf: {inside: seen, beyond: seen}}}

- name: a daylight ambush in painted bushes is a fair contest, at close range
  scene:
    zones: [{id: bushes, polygon: [[140, 30], [160, 30], [160, 45], [140, 45]], cover: three-quarters}]
    tokens:
      - {id: mira, at: [10, 50], stats: {passive: 14}}
      - {id: clumsy, at: [150, 40], group: goblins, hide: 12}
      - {id: deft, at: [150, 60], group: goblins}
  steps:
    - {do: {type: hide, token: deft, total: 18, force: true}, levels: {mira: {clumsy: unaware, deft: aware}}}
    - {do: {type: move, token: mira, path: [[190, 50]]}, detects: [[mira, clumsy]], result: {at: [90, 50]}}
    - {do: {type: move, token: deft, path: [[150, 65]]}, detects: [[mira, deft]]}

- name: sound goes round a pillar
  scene:
    walls: [{id: n, a: [55, 47.5], b: [60, 47.5]}, {id: e, a: [60, 47.5], b: [60, 52.5]},
            {id: s, a: [60, 52.5], b: [55, 52.5]}, {id: w, a: [55, 52.5], b: [55, 47.5]}]
    tokens: [{id: orc, at: [47.5, 50]}, {id: rogue, at: [62.5, 50]}]
  steps:
    - {levels: {orc: {rogue: located}}}

- name: dim light does not hide what is at arm's length
  scene:
    ambient: dim
    tokens: [{id: guard, at: [50, 50]}, {id: rogue, at: [70, 50], hide: 25}]
  steps:
    - {do: {type: move, token: rogue, path: [[60, 50]]}}
    - {do: {type: move, token: rogue, path: [[55, 50]]}, detects: [[guard, rogue]]}

- name: an alarm reaches those in earshot, not the whole dungeon
  scene:
    ambient: dark
    walls: [{id: wall, a: [100, 0], b: [100, 200]}]
    tokens:
      - {id: guard, at: [50, 50], group: keep, stats: {passive: 14}}
      - {id: mate, at: [70, 50], group: keep}
      - {id: boss, at: [150, 50], group: keep}
      - {id: rogue, at: [10, 50], hide: 10}
  steps:
    - do: {type: move, token: rogue, path: [[25, 50]]}
      detects: [[guard, rogue]]
      levels: {mate: {rogue: aware}, boss: {rogue: unaware}}
