-- A reading now holds a call's commands and its script. Harvest works each out again from its receipt.
DELETE FROM readings;
