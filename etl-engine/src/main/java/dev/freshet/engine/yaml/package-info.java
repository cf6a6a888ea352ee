/**
 * The YAML front end. {@link dev.freshet.engine.yaml.YamlFrontEnd} turns a pipeline file into a logical plan. Each kind
 * of step has a {@link dev.freshet.engine.yaml.StepSyntax}, which declares its keys, fills in their defaults, and
 * refuses what is wrong whatever the input's columns are. Nothing after this package reads a built-in step's settings.
 */
@NullMarked
package dev.freshet.engine.yaml;

import org.jspecify.annotations.NullMarked;
