language: en
intents:
  lathe_on: {examples: [start the lathe]}
  sweep: {examples: [sweep the floor]}
  drain_compressor: {examples: [drain the compressor]}
  open_shutter: {examples: [raise the shutter, open the shutter]}
  charge: {examples: [charge the forklift]}
  foreman: {examples: [page the foreman]}
  sharpen: {examples: [sharpen the chisels]}
  kiln: {examples: [fire up the kiln, light the kiln]}
  order_glue: {examples: [order more glue, reorder the glue]}
  rota: {examples: [show the rota, who is on the rota]}
