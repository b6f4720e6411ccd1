"""What both ends of the protocol must agree on, besides `proto/`."""

VERSION = 1
SERVICE, METHOD = "cardpit.v1.Referee", "Play"
TARGET_VARIABLE = "CARDPIT_REFEREE"
