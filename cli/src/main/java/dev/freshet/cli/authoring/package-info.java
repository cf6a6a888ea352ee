/**
 * The commands that help to write a pipeline: {@code init}, {@code validate}, {@code test}, {@code schema} and
 * {@code explain}. {@code FirstPipeline} writes one from {@code SampleFiles}, and {@code PipelineTrial} runs the
 * tests that it holds.
 */
@NullMarked
package dev.freshet.cli.authoring;

import org.jspecify.annotations.NullMarked;
