# What an analyse job adds to its result.

Analysis:
  type: object
  required: [case, total, lines, hazards]
  properties:
    case: { type: string }
    total: { $ref: LineCounts }
    lines:
      type: array
      description: Up to 2,048 lines that ran.
      items: { $ref: LineCounts }
    hazards: { type: array, description: Up to 16., items: { $ref: Hazard } }

LineCounts:
  type: object
  description: Each event counts once for a warp, over all launches. The total has no line or heat.
  required: [instructions]
  properties:
    line: { type: integer }
    heat: { type: number, description: "What the line wastes, from 0 to 1." }
    instructions: { type: integer }
    loads: { $ref: Sectors }
    stores: { $ref: Sectors }
    shared: { $ref: Wavefronts }
    branches: { $ref: Branches }

Sectors:
  type: object
  description: The 32-byte sectors of global memory that were moved, and the fewest that would do.
  required: [sectors, ideal]
  properties:
    sectors: { type: integer }
    ideal: { type: integer }

Wavefronts:
  type: object
  description: The passes through shared memory, and how many there would be with no bank conflict.
  required: [wavefronts, ideal]
  properties:
    wavefronts: { type: integer }
    ideal: { type: integer }

Branches:
  type: object
  required: [executed, divergent]
  properties:
    executed: { type: integer }
    divergent: { type: integer }

Hazard:
  type: object
  required: [kind, line, thread, block, count, text]
  properties:
    kind: { enum: [race, divergent_barrier, uninitialised] }
    line: { type: integer }
    thread: { $ref: Dim3 }
    other_line: { type: integer }
    other_thread: { $ref: Dim3 }
    block: { $ref: Dim3 }
    count: { type: integer }
    text: { type: string }

Dim3:
  type: array
  description: x, y and z.
  items: { type: integer }
  minItems: 3
  maxItems: 3
