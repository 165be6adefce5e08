# The other rule systems. Dice are queued, so each outcome follows from its page in docs/rules.

- name: "perception-score: one passive roll per Hide, and searching is easier"
  scene:
    ruleset: perception-score
    ambient: dim
    tokens: [{id: thief, at: [10, 50], stats: {perception: 12}}, {id: spy, at: [60, 50]}]
  steps:
    - {do: {type: queue-rolls, faces: [3, 13, 12]}}
    - {do: {type: hide, token: spy}, levels: {thief: {spy: aware}}}
    - {do: {type: move, token: thief, path: [[10, 80], [10, 50]]}}
    - {do: {type: search, token: thief}, detects: [[thief, spy]]}

- name: "perception-score: a trap needs a search on d100"
  scene:
    ruleset: perception-score
    objects: [{id: needle, kind: trap, at: [20, 50]}]
    tokens: [{id: thief, at: [10, 50], stats: {perception: 18}}]
  steps:
    - {do: {type: queue-rolls, faces: [19, 18]}, levels: {thief: {needle: unaware}}}
    - {do: {type: search, token: thief}}
    - {do: {type: search, token: thief}, detects: [[thief, needle]]}
    - {do: {type: put, tokens: [{id: scout, at: [10, 90], stats: {class: ranger, perception: 14}}]}, error: invalid}

- name: "necrocarcerus: heads are counted, and must exceed the Stealth result"
  scene:
    ruleset: necrocarcerus
    ambient: dim
    tokens:
      - {id: a, at: [10, 40], group: party}
      - {id: b, at: [10, 45], group: party}
      - {id: c, at: [10, 50], group: party}
      - {id: d, at: [10, 55], group: party, conditions: [distracted]}
      - {id: friend, at: [10, 60], group: party, stats: {role: ally}}
      - {id: porter, at: [10, 65], group: party, stats: {role: hireling}}
      - {id: ghoul, at: [50, 50]}
  steps:
    - {do: {type: hide, token: ghoul, total: 4}}
    - {do: {type: hide, token: ghoul, total: 3}, detects: [[a, ghoul], [b, ghoul], [c, ghoul], [friend, ghoul]]}
    - {do: {type: hide, token: ghoul, total: 6}}
    - {do: {type: queue-rolls, faces: [2, 3]}}
    - {do: {type: search, token: a}}
    - {do: {type: search, token: a}, detects: [[a, ghoul], [b, ghoul], [c, ghoul], [friend, ghoul]]}

- name: "alacrity: when the smoke clears, the same roll succeeds"
  scene:
    ruleset: alacrity
    ambient: dim
    zones: [{id: smoke, polygon: [[25, 40], [45, 40], [45, 60], [25, 60]], obscures: light}]
    tokens: [{id: bard, at: [10, 50], stats: {mind: 45}}, {id: lurker, at: [35, 50]}]
  steps:
    - {do: {type: queue-rolls, faces: [30, 99]}}
    - {do: {type: hide, token: lurker}, levels: {bard: {lurker: aware}}}
    - {do: {type: remove, ids: [smoke]}, detects: [[bard, lurker]]}

- name: "alacrity: vigilance warns from six rounds away, and 00 misreads"
  scene:
    ruleset: alacrity
    ambient: dim
    tokens: [{id: sentry, at: [10, 50], stats: {mind: 45, vigilance: 60}}, {id: raider, at: [160, 50]}]
  steps:
    - {do: {type: queue-rolls, faces: [50, 100]}}
    - {do: {type: hide, token: raider}}
    - {do: {type: put, tokens: [{id: sentry, conditions: [vigilant]}]}, detects: [[sentry, raider]]}
    - {do: {type: hide, token: raider}, emits: [perception-misread]}

- name: "per-netbook: sight rolls under vision, and fog limits its range"
  scene:
    ruleset: per-netbook
    ambient: dim
    tokens:
      - {id: elf, at: [10, 50], stats: {per: 10, vision: 12, hearing: 9, other: 9}}
      - {id: kobold, at: [60, 50]}
  steps:
    - {do: {type: queue-rolls, faces: [11, 10]}}
    - {do: {type: hide, token: kobold}}
    - {do: {type: hide, token: kobold}, detects: [[elf, kobold]], levels: {elf: {kobold: seen}}}
    - {do: {type: set-scene, options: {visibility: dense-fog}}, levels: {elf: {kobold: aware}}}
    - {do: {type: put, tokens: [{id: odd, at: [10, 90], stats: {per: 10, vision: 15, hearing: 15, other: 15}}]}, error: invalid}

- name: "dnd5e-2014: the hider keeps a tie, and a trap's DC need only be met"
  scene:
    ruleset: dnd5e-2014
    ambient: dim
    tokens: [{id: elf, at: [10, 50], senses: {darkvision: 20}, stats: {passive: 15}}, {id: rogue, at: [60, 50]}]
  steps:
    - {do: {type: hide, token: rogue, total: 10}}
    - {do: {type: put, objects: [{id: wire, kind: trap, at: [20, 50], concealment: 15}]}, detects: [[elf, wire]]}
    - {do: {type: set-scene, options: {ties: observer}}, detects: [[elf, rogue]]}

- name: "dnd5e-2024: dim light is not enough to hide in"
  scene:
    ruleset: dnd5e-2024
    ambient: dim
    tokens: [{id: guard, at: [10, 50]}, {id: rogue, at: [60, 50]}]
  steps:
    - {do: {type: hide, token: rogue, total: 25}, error: cannot-hide}

- name: "pf2e: hiding leaves the square known, and Seek rolls against the Stealth DC"
  scene:
    ruleset: pf2e
    ambient: dim
    tokens: [{id: guard, at: [10, 50], stats: {perception: 7}}, {id: rogue, at: [30, 50], stats: {stealth: 8}}]
  steps:
    - {do: {type: hide, token: rogue, total: 25}, levels: {guard: {rogue: located}}}
    - {do: {type: search, token: guard, total: 17}, levels: {guard: {rogue: located}}}
    - {do: {type: search, token: guard, total: 18}, detects: [[guard, rogue]], levels: {guard: {rogue: seen}}}
