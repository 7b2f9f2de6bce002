-- Times are seconds since 1970, values are in base units, and positions count from 1.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    uuid TEXT NOT NULL UNIQUE,
    host TEXT,
    started REAL,
    finished REAL,
    status TEXT NOT NULL, -- unfinished, done or interrupted
    machine TEXT,         -- JSON object, like the next two
    origin TEXT,
    batch TEXT
) STRICT;

CREATE TABLE scenarios (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    description TEXT,
    path TEXT,
    text TEXT,
    overrides TEXT, -- JSON array of the command's words that changed the scenario
    seed INTEGER NOT NULL,
    UNIQUE (run, position)
) STRICT;

CREATE TABLE experiments (
    id INTEGER PRIMARY KEY,
    scenario INTEGER NOT NULL REFERENCES scenarios,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    question TEXT,
    variable TEXT,
    note TEXT,
    tolerance REAL, -- 0.02 for 2%
    method TEXT,    -- JSON object, like the next
    claims TEXT,
    UNIQUE (scenario, position)
) STRICT;

CREATE TABLE comparisons (
    id INTEGER PRIMARY KEY,
    experiment INTEGER NOT NULL REFERENCES experiments,
    position INTEGER NOT NULL,
    context TEXT, -- JSON object: the for_each combination
    note TEXT,
    UNIQUE (experiment, position)
) STRICT;

CREATE TABLE cells (
    id INTEGER PRIMARY KEY,
    comparison INTEGER NOT NULL REFERENCES comparisons,
    position INTEGER NOT NULL,
    level TEXT,
    baseline INTEGER, -- the position of another cell in the comparison
    workload TEXT NOT NULL,
    params TEXT,      -- JSON object, like the next three
    definition TEXT,
    differs TEXT,
    placement TEXT,
    gpu INTEGER,          -- an index, from 0, into the "gpus" of runs.machine
    status TEXT NOT NULL, -- pending, ok, skipped, failed or superseded
    reason TEXT,
    UNIQUE (comparison, position)
) STRICT;

CREATE TABLE metrics (
    id INTEGER PRIMARY KEY,
    cell INTEGER NOT NULL REFERENCES cells,
    position INTEGER NOT NULL, -- 1 is the main metric
    name TEXT NOT NULL,
    unit TEXT NOT NULL,
    higher_is_better INTEGER NOT NULL,
    limit_value REAL,
    limit_kind TEXT,
    limit_note TEXT,
    UNIQUE (cell, position)
) STRICT;

CREATE TABLE measurements (
    id INTEGER PRIMARY KEY,
    cell INTEGER NOT NULL REFERENCES cells,
    round INTEGER NOT NULL,
    position INTEGER NOT NULL, -- in the round's shuffled order
    warmups INTEGER NOT NULL,  -- how many repetitions, from the first, are warm-ups
    conditions TEXT,           -- JSON object
    disturbed TEXT,            -- the cause
    UNIQUE (cell, round)
) STRICT;

-- The key keeps one metric's repetitions of one round together, and makes writing an append.
CREATE TABLE sample_values (
    measurement INTEGER NOT NULL REFERENCES measurements,
    metric INTEGER NOT NULL REFERENCES metrics,
    repetition INTEGER NOT NULL,
    started REAL,
    value REAL NOT NULL,
    PRIMARY KEY (measurement, metric, repetition)
) STRICT, WITHOUT ROWID;

CREATE VIEW samples AS
SELECT runs.id AS run,
       runs.host AS host,
       json_extract(runs.machine, '$.gpus[' || cells.gpu || '].name') AS gpu,
       scenarios.name AS scenario,
       experiments.name AS experiment,
       cells.level AS level,
       cells.params AS params,
       measurements.round AS round,
       sample_values.repetition AS repetition,
       sample_values.repetition <= measurements.warmups AS warmup,
       metrics.name AS metric,
       metrics.unit AS unit,
       sample_values.value AS value,
       cells.workload AS workload,
       experiments.variable AS variable,
       cells.status AS status,
       sample_values.started AS started,
       measurements.disturbed AS disturbed,
       measurements.conditions AS conditions,
       cells.id AS cell
FROM runs
JOIN scenarios ON scenarios.run = runs.id
JOIN experiments ON experiments.scenario = scenarios.id
JOIN comparisons ON comparisons.experiment = experiments.id
JOIN cells ON cells.comparison = comparisons.id
JOIN measurements ON measurements.cell = cells.id
JOIN sample_values ON sample_values.measurement = measurements.id
JOIN metrics ON metrics.id = sample_values.metric;
