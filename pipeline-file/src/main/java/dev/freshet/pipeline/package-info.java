/** The pipeline file: YAML read into settings that remember their place, so that any later check can point at it. */
@NullMarked
package dev.freshet.pipeline;

import org.jspecify.annotations.NullMarked;
