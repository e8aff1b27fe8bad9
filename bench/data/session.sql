-- The settings of every connection
SET client_min_messages = warning;
SET synchronize_seqscans = off;
SET max_parallel_workers_per_gather = 0;
SET search_path = bench, timing, public;
