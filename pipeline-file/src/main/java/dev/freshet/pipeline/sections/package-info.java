@NullMarked
package dev.freshet.pipeline.sections;

import org.jspecify.annotations.NullMarked;
