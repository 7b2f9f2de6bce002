-- Cells and metrics get traits, disturbances get codes, and timelines move into a table of their own.
-- The names below are those of the workloads that could write format 1. Damaged JSON is left for the reader
-- of its run to report, so that the other runs stay readable.

ALTER TABLE cells ADD COLUMN traits TEXT;             -- JSON object: model/traits.h
ALTER TABLE metrics ADD COLUMN traits TEXT;           -- likewise
ALTER TABLE measurements ADD COLUMN disturbance TEXT; -- JSON object: what `disturbed` says in words

CREATE TABLE spans (
    measurement INTEGER NOT NULL REFERENCES measurements,
    position INTEGER NOT NULL,
    stream INTEGER NOT NULL, -- from 1; 0 is the default stream
    kind TEXT NOT NULL,
    start_s REAL NOT NULL,   -- since the start of the pass that was traced
    end_s REAL NOT NULL,
    busy_s REAL,             -- without the gaps between its kernels; NULL from format 1
    PRIMARY KEY (measurement, position)
) STRICT, WITHOUT ROWID;

-- The trace of a program: model/trace.h says what the columns mean. It belongs to the cell, because a program
-- that fails leaves a trace and no measurement. Positions count from 0, and columns named after another of
-- these tables hold a position in it.
CREATE TABLE traces (
    cell INTEGER PRIMARY KEY REFERENCES cells,
    summary TEXT NOT NULL -- JSON object
) STRICT;

CREATE TABLE trace_names (
    cell INTEGER NOT NULL REFERENCES traces,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (cell, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE trace_processes (
    cell INTEGER NOT NULL REFERENCES traces,
    position INTEGER NOT NULL,
    pid INTEGER NOT NULL,
    command TEXT,
    start_s REAL NOT NULL,
    cuda_start_s REAL,
    exit_s REAL,
    PRIMARY KEY (cell, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE trace_threads (
    cell INTEGER NOT NULL REFERENCES traces,
    position INTEGER NOT NULL,
    process INTEGER NOT NULL,
    tid INTEGER NOT NULL,
    name TEXT,
    allowed_cpus TEXT,
    numa_node INTEGER,
    PRIMARY KEY (cell, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE trace_devices (
    cell INTEGER NOT NULL REFERENCES traces,
    position INTEGER NOT NULL,
    uuid TEXT,
    name TEXT,
    PRIMARY KEY (cell, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE trace_streams (
    cell INTEGER NOT NULL REFERENCES traces,
    position INTEGER NOT NULL,
    process INTEGER NOT NULL,
    device INTEGER,
    id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    PRIMARY KEY (cell, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE trace_places (
    cell INTEGER NOT NULL REFERENCES traces,
    position INTEGER NOT NULL,
    function TEXT,
    library TEXT,
    file TEXT,
    line INTEGER NOT NULL,
    callee TEXT,
    through TEXT,
    is_python INTEGER NOT NULL,
    PRIMARY KEY (cell, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE trace_spans (
    cell INTEGER NOT NULL REFERENCES traces,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    flags INTEGER NOT NULL,
    start_s REAL NOT NULL,
    end_s REAL NOT NULL,
    name INTEGER,
    process INTEGER NOT NULL,
    thread INTEGER,
    cpu INTEGER,
    place INTEGER,
    parent INTEGER,
    link INTEGER,
    device INTEGER,
    stream INTEGER,
    event INTEGER,
    direction TEXT,
    from_memory TEXT,
    to_memory TEXT,
    bytes INTEGER NOT NULL,
    from_address INTEGER NOT NULL,
    to_address INTEGER NOT NULL,
    numa_node INTEGER,
    count INTEGER NOT NULL,
    block_threads INTEGER NOT NULL,
    PRIMARY KEY (cell, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE trace_sums (
    cell INTEGER NOT NULL REFERENCES traces,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    name INTEGER,
    process INTEGER NOT NULL,
    place INTEGER,
    direction TEXT,
    from_memory TEXT,
    to_memory TEXT,
    count INTEGER NOT NULL,
    bytes INTEGER NOT NULL,
    total_s REAL NOT NULL,
    PRIMARY KEY (cell, position)
) STRICT, WITHOUT ROWID;

-- json_patch onto an empty object drops the members that are null.
WITH old AS (
    SELECT cells.id,
           workload,
           params,
           json_extract(params, '$.direction') AS direction,
           json_extract(params, '$.memory') AS memory,
           json_type(params, '$.size') = 'integer' AS has_size,
           workload = 'transfer' AND json_extract(params, '$.direction') IS NOT 'd2d' AS crosses_link,
           CASE
               WHEN json_type(params, '$."env.CUDA_LAUNCH_BLOCKING"') IS NOT NULL
                   THEN json_extract(params, '$."env.CUDA_LAUNCH_BLOCKING"')
               WHEN json_valid(machine) THEN json_extract(machine, '$.environment.CUDA_LAUNCH_BLOCKING')
           END AS launch_blocking
    FROM cells
    JOIN comparisons ON comparisons.id = cells.comparison
    JOIN experiments ON experiments.id = comparisons.experiment
    JOIN scenarios ON scenarios.id = experiments.scenario
    JOIN runs ON runs.id = scenarios.run
    WHERE json_valid(params)
)
UPDATE cells
SET traits = nullif(json_patch('{}', json_object(
    'resource', CASE
        WHEN crosses_link THEN 'host_link'
        WHEN old.workload = 'transfer' AND json_type(old.params, '$.peer') IS NOT NULL THEN 'peer_link'
        WHEN old.workload = 'memory' AND json_extract(old.params, '$.device') = 'cpu' THEN 'host_memory'
        WHEN old.workload IN ('transfer', 'memory') THEN 'device_memory'
        WHEN old.workload IN ('fft', 'frames', 'kernel', 'overlap') THEN 'compute'
    END,
    'direction', CASE
        WHEN crosses_link
            THEN CASE direction WHEN 'h2d' THEN 'to_gpu' WHEN 'd2h' THEN 'from_gpu' ELSE 'both_ways' END
        WHEN old.workload = 'overlap' THEN iif(json_extract(old.params, '$.download'), 'both_ways', 'to_gpu')
    END,
    'host_buffer', CASE
        WHEN crosses_link OR old.workload = 'overlap' THEN iif(memory IN ('pageable', 'pinned'), memory, 'other')
    END,
    'best_case', json(iif(CASE old.workload
        WHEN 'transfer' THEN json_extract(old.params, '$.engine') IS NOT 'kernel'
                             AND NOT (crosses_link AND memory IN ('pageable', 'managed', 'staged'))
        WHEN 'memory' THEN NOT EXISTS (
            SELECT 1
            FROM json_each(old.params)
            WHERE key IN ('elements', 'width', 'block', 'grid', 'resident', 'fronts', 'indexing', 'destination',
                          'stride', 'offset', 'hint', 'engine', 'stores', 'threads')
              AND value <> 'auto'
              AND key || '=' || value NOT IN ('width=16', 'resident=all', 'fronts=1', 'indexing=plain',
                                              'destination=registers', 'stride=1', 'offset=0'))
    END, 'true', NULL)),
    'size_bytes', iif(has_size AND old.workload IN ('transfer', 'memory', 'overlap'),
                      json_extract(old.params, '$.size'), NULL),
    'cold_cache', json(iif(old.workload = 'memory' AND json_extract(old.params, '$.cache') = 'cold', 'true', NULL)),
    'first_pass', json(iif(old.workload = 'fft' AND json_extract(old.params, '$.pass') = 'first', 'true', NULL)),
    'streams', iif(old.workload = 'overlap', json_extract(old.params, '$.streams'), NULL),
    'chunks', iif(old.workload = 'overlap', json_extract(old.params, '$.chunks'), NULL),
    'default_stream',
        json(iif(old.workload = 'overlap' AND json_extract(old.params, '$.default_stream'), 'true', NULL)),
    'cached', (
        SELECT iif(instr(limit_note, 'all of the data fits'), 'all', 'part')
        FROM metrics
        WHERE cell = old.id AND name = 'bandwidth' AND limit_kind = 'cache'
    ),
    'blocking_launches', json(iif(launch_blocking IN (1, '1'), 'true', NULL)),
    'checks_baseline', json(iif(old.workload = 'kernel', 'true', NULL)),
    'timed_by', CASE json_extract(old.params, '$.timer') WHEN 'device' THEN 'events' WHEN 'wall' THEN 'host' END,
    'timer_by', iif(old.workload NOT IN ('command', 'fft', 'nvbandwidth'), 'timer', NULL),
    'size_by', iif(has_size OR old.workload IN ('transfer', 'memory', 'overlap', 'latency'), 'size', NULL),
    'direction_by', iif(old.workload = 'transfer', 'direction', NULL),
    'host_buffer_by', iif(old.workload IN ('transfer', 'overlap'), 'memory', NULL),
    'streams_by', iif(old.workload IN ('transfer', 'overlap'), 'streams', NULL),
    'default_stream_by', iif(old.workload = 'overlap', 'default_stream', NULL),
    'cold_cache_by', iif(old.workload IN ('memory', 'kernel'), 'cache', NULL),
    'jit_cache_by', iif(old.workload = 'fft', 'jit_cache', NULL),
    'grid_by', iif(old.workload = 'memory', 'grid', NULL),
    'activity_by', iif(old.workload = 'latency', 'operation', NULL),
    'activity', CASE iif(old.workload = 'latency', json_extract(old.params, '$.operation'), NULL)
        WHEN 'h2d' THEN 'a copy to the GPU'
        WHEN 'd2h' THEN 'a copy to the host'
        WHEN 'launch' THEN 'an empty kernel'
        WHEN 'host_chase' THEN 'a load from host memory'
    END
)), '{}')
FROM old
WHERE old.id = cells.id;

-- Copies between two GPUs, and nvbandwidth's tests of several.
UPDATE cells
SET traits = json_patch(traits, json_object(
    'direction', 'from_gpu',
    'pair', json(iif(json_array_length(placement, '$.gpus') = 2,
                     json_object('first', json_extract(placement, '$.gpus[0]'),
                                 'second', json_extract(placement, '$.gpus[1]')), NULL)),
    'through_host', json(iif(json_extract(params, '$.peer_access') IS 0, 'true', NULL))))
WHERE json_extract(traits, '$.resource') = 'peer_link' AND json_valid(placement);

WITH tests AS (
    SELECT id, json_extract(params, '$.test') AS test
    FROM cells
    WHERE CASE WHEN workload = 'nvbandwidth' AND json_valid(params)
               THEN json_type(params, '$.device') = 'integer' END
), old AS (
    SELECT id,
           test,
           instr(test, 'host_to_all') OR instr(test, 'all_to_host') AS with_host,
           instr(test, 'all_to_') OR instr(test, 'all_from_') OR instr(test, '_to_all') AS with_all
    FROM tests
)
UPDATE cells
SET traits = json_patch(coalesce(traits, '{}'), json_object(
    'resource', iif(with_host, 'host_link', 'peer_link'),
    'direction', CASE
        WHEN instr(test, 'latency') THEN NULL
        WHEN instr(test, 'bidirectional') OR instr(test, 'all_to_all') THEN 'both_ways'
        WHEN NOT with_all THEN iif(instr(test, '_read'), 'to_gpu', 'from_gpu')
        WHEN instr(test, 'host_to_all') OR instr(test, 'all_to_one_write') OR instr(test, 'one_to_all_read')
            THEN 'to_gpu'
        ELSE 'from_gpu'
    END,
    'best_case', json(iif(NOT with_all AND instr(test, '_ce'), 'true', NULL)),
    'pair', json(iif(NOT with_host AND json_type(params, '$.row') = 'integer',
                     json_object('first', json_extract(params, '$.row'),
                                 'second', json_extract(params, '$.device')), NULL)),
    'beside_others', json(iif(with_all, 'true', NULL))))
FROM old
WHERE old.id = cells.id AND (with_all OR instr(test, 'device_to_device'));

WITH known (workload, name, role, stage) AS (
    VALUES ('transfer', 'bandwidth', 'bandwidth', NULL),
           ('memory', 'bandwidth', 'bandwidth', NULL),
           ('kernel', 'bandwidth', 'bandwidth', NULL),
           ('latency', 'latency', 'latency', NULL),
           ('fft', 'load_time', 'startup_stage', 1),
           ('fft', 'context_time', 'startup_stage', 2),
           ('fft', 'plan_time', 'plan_stage', 3),
           ('fft', 'upload_time', 'copy_stage', 4),
           ('fft', 'execute_time', 'compute_stage', 5),
           ('fft', 'download_time', 'copy_stage', 6),
           ('frames', 'frame_rate', 'frame_rate', NULL),
           ('frames', 'upload_time', 'copy_stage', 1),
           ('frames', 'pad_time', 'compute_stage', 2),
           ('frames', 'forward_time', 'compute_stage', 3),
           ('frames', 'multiply_time', 'compute_stage', 4),
           ('frames', 'inverse_time', 'compute_stage', 5),
           ('frames', 'sum_time', 'compute_stage', 6),
           ('frames', 'download_time', 'copy_stage', 7),
           ('frames', 'free_transfer_gain', 'free_copy_gain', NULL),
           ('overlap', 'copy_time', 'copies_alone', NULL),
           ('overlap', 'compute_time', 'kernels_alone', NULL),
           ('overlap', 'ideal_time', 'ideal_time', NULL),
           ('overlap', 'serial_time', 'serial_time', NULL),
           ('overlap', 'overlap', 'overlap', NULL),
           ('overlap', 'slowdown', 'slowdown', NULL)
)
UPDATE metrics
SET traits = coalesce(
    (SELECT json_patch('{}', json_object('role', role, 'stage', stage,
                                         'stage_name', iif(stage, replace(known.name, '_time', ''), NULL)))
     FROM known
     WHERE known.workload = cells.workload AND known.name = metrics.name),
    CASE
        WHEN name = 'time' THEN '{"role":"total_time","shown":"never"}'
        WHEN name IN ('cpu_time', 'peak_memory') THEN '{"shown":"never"}'
        WHEN cells.workload = 'command' THEN '{"shown":"under_cell"}'
        WHEN cells.workload = 'nvbandwidth' AND unit = 'B/s' AND json_extract(cells.traits, '$.resource') NOT NULL
            THEN '{"role":"bandwidth"}'
    END)
FROM cells
WHERE cells.id = metrics.cell;

UPDATE metrics
SET traits = json_set(traits, '$.printed_unit', printed.factor)
FROM (
    SELECT cells.id AS cell,
           json_extract(entry.value, '$.name') AS name,
           json_extract(entry.value, '$.factor') AS factor
    FROM cells, json_each(iif(json_valid(definition), definition, '{}'), '$.metrics') AS entry
    WHERE cells.workload = 'command' AND entry.type = 'object'
) AS printed
WHERE printed.cell = metrics.cell AND printed.name = metrics.name;
-- "ms/step" was stored as higher-is-better, for its "/s". store/directions.h has the two functions.
CREATE TEMP TABLE costs AS
SELECT metrics.id, scenario, experiments.name AS experiment, lower(level) AS level, metrics.name AS metric
FROM metrics
JOIN cells ON cells.id = metrics.cell
JOIN comparisons ON comparisons.id = cells.comparison
JOIN experiments ON experiments.id = comparisons.experiment
WHERE workload = 'command' AND higher_is_better AND unit_is_cost(unit);

CREATE TEMP TABLE unstated AS
SELECT scenarios.id AS scenario,
       json_extract(value, '$[0]') AS experiment,
       json_extract(value, '$[1]') AS level,
       json_extract(value, '$[2]') AS metric
FROM (SELECT id, text FROM scenarios WHERE id IN (SELECT scenario FROM costs)) AS scenarios,
     json_each(metrics_without_better(text));

UPDATE metrics
SET higher_is_better = 0
WHERE id IN (SELECT id FROM costs JOIN unstated USING (scenario, experiment, metric)
             WHERE unstated.level IS NULL OR unstated.level = costs.level);

DROP TABLE costs;
DROP TABLE unstated;

-- The text reads "throttled: power cap, temperature; 2 other processes on the GPU; run for a profiler".
WITH causes (code, words) AS (
    VALUES ('power_cap', 'power cap'),
           ('hardware_slowdown', 'hardware slowdown'),
           ('sync_boost', 'sync boost'),
           ('temperature', 'temperature'),
           ('power_brake', 'power brake'),
           ('other_processes', 'other process'),
           ('profiler', 'run for a profiler'),
           ('program_changed', 'the program has changed')
)
UPDATE measurements
SET disturbance = json_patch('{}', json_object(
    'causes', json((SELECT json_group_array(code) FROM causes WHERE instr(disturbed, words))),
    'other_processes',
        nullif(CAST(iif(disturbed LIKE 'throttled%', substr(disturbed, instr(disturbed, '; ') + 1), disturbed)
                    AS INTEGER), 0)))
WHERE disturbed IS NOT NULL;

CREATE TEMP TABLE timelines AS
SELECT id, json_extract(conditions, '$.timeline') AS timeline
FROM measurements
WHERE CASE WHEN instr(conditions, '"timeline"') AND json_valid(conditions)
           THEN json_type(conditions, '$.timeline') = 'array' END;

INSERT INTO spans (measurement, position, stream, kind, start_s, end_s)
SELECT timelines.id,
       span.key + 1,
       json_extract(span.value, '$.stream'),
       json_extract(span.value, '$.kind'),
       json_extract(span.value, '$.start_s'),
       json_extract(span.value, '$.end_s')
FROM timelines, json_each(timeline) AS span;

UPDATE measurements SET conditions = json_remove(conditions, '$.timeline') WHERE id IN (SELECT id FROM timelines);

DROP TABLE timelines;

DROP VIEW samples;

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
       CASE
           WHEN EXISTS (SELECT 1 FROM spans WHERE measurement = measurements.id)
               THEN json_set(measurements.conditions, '$.timeline', json((
                   SELECT json_group_array(
                       json_object('stream', stream, 'kind', kind, 'start_s', start_s, 'end_s', end_s))
                   FROM (SELECT * FROM spans WHERE measurement = measurements.id ORDER BY position))))
           ELSE measurements.conditions
       END AS conditions,
       cells.id AS cell
FROM runs
JOIN scenarios ON scenarios.run = runs.id
JOIN experiments ON experiments.scenario = scenarios.id
JOIN comparisons ON comparisons.experiment = experiments.id
JOIN cells ON cells.comparison = comparisons.id
JOIN measurements ON measurements.cell = cells.id
JOIN sample_values ON sample_values.measurement = measurements.id
JOIN metrics ON metrics.id = sample_values.metric;
