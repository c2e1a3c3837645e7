-- 1 where a flat fee paid for a turn, so that usd is what the API would have cost.
ALTER TABLE spend ADD COLUMN subscription INTEGER NOT NULL DEFAULT 0;
