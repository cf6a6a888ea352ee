/**
 * YAML as settings that remember their line and column. {@code YamlReader} reads a file into a tree of {@link
 * dev.freshet.pipeline.Setting}s, and {@code VariableExpander} fills in variables as values are read. A {@link
 * dev.freshet.pipeline.Form} declares the keys that a setting may have; it checks the file and gives editors their JSON
 * Schema. The package {@code sections} says what the keys of a pipeline file mean.
 */
@NullMarked
package dev.freshet.pipeline;

import org.jspecify.annotations.NullMarked;
