"""The most that a scene or a command may hold. Too many is `too-large`, and a number out of range `invalid`."""

COORDINATE = 500_000
RANGE = 100_000
ID = 100
NAME = 200
TEXT = 2_000
PASTED = 5_000_000
TOKEN_SIZE = 100
POLYGON_POINTS = 5_000
WAYPOINTS = 1_000
STEPS = 2_000
MARCHERS = 50
ROUND_POINTS = 100
DAY = 86_400
PLAYER_STEPS = 120
PLAYER_NOISE = 600
PLAYER_DECIBELS = 150
STAIRS_REACH = 10
"""From a token's edge, so that a party that has landed around stairs can go straight back."""
PLAYER_AIM = 30
OWN_WORK = 25_000
WORK = 50_000
"""In the units of `companion.engine.work`: what a command may ask for itself, and what it may cause in all."""
TRIGGER_DEPTH = 8
QUEUED_FACES = 1_000
BATCH = 2_500
SURVEY_SQUARES = 40_000
UNDO = 100
HISTORY = 5_000
GM_LOG = 2_000
PLAYER_LOG = 300
"""Lines in each scene. Past that, the oldest go."""
LOG_PAGE = 200
LOG_EVENTS = 12
LOG_REASONS = 40
IMAGE_BYTES = 48 * 2**20

THINGS = {"walls": 200_000, "lights": 5_000, "zones": 2_000, "tokens": 2_500, "objects": 1_000, "triggers": 2_000}
SECRET_DOORS = 1_000
CUT_PIECES = 500
CUT_DEPTH = 50
COPIES = 2_500
CHARACTERS = 1_000
CREATURES_AT_ONCE = 49
CREATURES_FOUND = 100

GM_FRAME = 100 * 2**20
FRAME = 64 * 2**10
NESTING = 32
VALUES = 5_000_000
UPLOAD_BYTES = 128 * 2**20
SCENES = 10_000
SEATS = 20_000
REQUESTS = 10_000
OUTBOX = 10_000
RESUME_UPDATES = 256
RESUME_BYTES = 2**20
PLAYER_CONNECTIONS = 32
