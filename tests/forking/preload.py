"""What is done once, in the process that the servers are forked from. It must start no thread."""

import functools
import gc
from types import SimpleNamespace

import companion.cli.serve
import companion.demo
import companion.server.app
import companion.server.campaign
import companion.server.cluster.app
import companion.server.startup

# Every scene gets the same secret, and so the same dice: no test passes or fails by luck.
companion.server.campaign.secrets = SimpleNamespace(token_bytes=bytes)
companion.server.startup.warm_up()
# Most of a first start would go on painting the demo dungeon, and on building the models that it needs.
companion.demo.paint = functools.cache(companion.demo.paint)
companion.demo.prepare(companion.demo.dungeon().model_copy(update={"image": None}))
gc.freeze()  # Or each fork's collector would copy every page by walking it.
