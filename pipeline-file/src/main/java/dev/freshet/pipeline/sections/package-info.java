/**
 * The sections of a pipeline file. {@code PipelineReader} checks the top level and makes a {@link
 * dev.freshet.pipeline.sections.Pipeline}. Each section has a class named {@code ...Settings}, which declares its form
 * and reads its values. Steps stay unread here, because only the engine's YAML front end knows their kinds.
 */
@NullMarked
package dev.freshet.pipeline.sections;

import org.jspecify.annotations.NullMarked;
