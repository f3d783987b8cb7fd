import type { JSX } from "preact";
import { lessons } from "./catalogue";
import type { Lesson } from "./protocol";

/** Sets a_{t} and x^{2}. Only the lessons' own files are read so: a lecturer's text is never marked up. */
function Marked({ text }: { text: string }): JSX.Element {
  const parts = text.split(/([_^]\{[^}]*\})/).map((part, i) => {
    if (i % 2 === 0) return part;
    return part.startsWith("_") ? <sub key={i}>{part.slice(2, -1)}</sub> : <sup key={i}>{part.slice(2, -1)}</sup>;
  });
  return <>{parts}</>;
}

export function Reading({ lesson, shown }: { lesson: Lesson; shown: string[] }): JSX.Element {
  const { paragraphs, equation, controls } = lesson;
  return (
    <section id="reading" class="reading" aria-label="The lesson" tabIndex={-1}>
      <div class="paragraphs">
        {paragraphs.map((text) => (
          <p key={text}>
            <Marked text={text} />
          </p>
        ))}
      </div>
      <div class="card">
        <h2>The key equation</h2>
        <p class="equation">
          <Marked text={equation.text} />
        </p>
        <p class="muted">
          <Marked text={equation.where} />
        </p>
        <dl class="glossary">
          {controls
            .filter(({ key }) => shown.includes(key))
            .map(({ key, label, help }) => (
              <div key={key}>
                <dt>{label}</dt>
                <dd class="muted">{help}</dd>
              </div>
            ))}
        </dl>
      </div>
    </section>
  );
}

export function Neighbours({ lesson }: { lesson: Lesson }): JSX.Element {
  const [previous, next] = [-1, 1].map((offset) => lessons[lessons.indexOf(lesson) + offset]);
  return (
    <nav class="neighbours" aria-label="Other lessons">
      {previous && <a href={`#${previous.id}`} rel="prev">{`Previous: ${previous.title}`}</a>}
      {next && <a href={`#${next.id}`} rel="next">{`Next: ${next.title}`}</a>}
    </nav>
  );
}
