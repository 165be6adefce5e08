"""The most that a scene or a command may hold. Past a limit, the error is `too-large`."""

COORDINATE = 500_000
RANGE = 100_000
ID = 100
NAME = 200
TEXT = 2_000
TOKEN_SIZE = 100
POLYGON_POINTS = 5_000
WAYPOINTS = 1_000
STEPS = 2_000
PLAYER_STEPS = 120
QUEUED_FACES = 1_000
BATCH = 2_500
SURVEY_SQUARES = 40_000
UNDO = 100
HISTORY = 5_000
IMAGE_BYTES = 48 * 2**20

THINGS = {"walls": 200_000, "lights": 5_000, "zones": 2_000, "tokens": 2_500, "objects": 1_000, "triggers": 2_000}
SECRET_DOORS = 1_000
