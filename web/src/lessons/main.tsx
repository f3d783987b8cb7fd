// The lessons' page, learn.html. It shares parts with the main page, but neither its core nor its charts.
import { type JSX, render } from "preact";
import { useEffect } from "preact/hooks";
import { keepOffline } from "../offline";
import { Button } from "../ui/controls";
import { Notice } from "../ui/parts";
import { nextTheme, useTheme } from "../ui/theme";
import { useAnswer } from "../ui/useAnswer";
import { useNavigation } from "./address";
import { ClassPage } from "./ClassPage";
import { Contents } from "./Contents";
import { lessonCalled } from "./catalogue";
import { LessonPage } from "./LessonPage";
import { ask } from "./protocol";
import { delay } from "./store";

// Any request starts the worker.
const workerStarted = ask("lesson_class", { text: "" });

function Linked({ fragment }: { fragment: string }): JSX.Element {
  const { value, failure } = useAnswer(() => ask("lesson_open", { text: fragment }), [fragment]);
  const lesson = value && lessonCalled(value.link.setup.lesson);
  if (lesson) return <LessonPage lesson={lesson} {...value} />;
  return (
    <main class="lesson contents">
      <div class="heading">
        <h1>{failure ? "This link does not open" : "Opening the lesson…"}</h1>
      </div>
      {failure ? <Notice error>{failure}</Notice> : <progress aria-label="Loading" />}
      {failure && <a href="#lessons">See all the lessons</a>}
    </main>
  );
}

function Place({ fragment }: { fragment: string }): JSX.Element {
  const lesson = lessonCalled(fragment);
  if (lesson) return <LessonPage lesson={lesson} link={{ setup: { lesson: lesson.id, seed: lesson.seed } }} />;
  if (fragment === "class") return <ClassPage />;
  return fragment === "lessons" ? <Contents /> : <Linked fragment={fragment} />;
}

/** A sandbox without `allow-same-origin` lets the page fetch its own files only if their host allows any origin. */
function FrameNotice(): JSX.Element | null {
  const { failure } = useAnswer(() => workerStarted, []);
  if (!failure || self.origin !== "null" || self === top) return null;
  return (
    <Notice error>
      This course page does not let the lesson load. Its frame needs <code>allow-same-origin</code> in its sandbox.{" "}
      <a href={location.href} target="_blank" rel="noopener">
        Open the lesson's link
      </a>{" "}
      in a tab of its own instead.
    </Notice>
  );
}

function Page(): JSX.Element {
  const navigation = useNavigation();
  const fragment = navigation.fragment || "lessons";
  const { theme } = useTheme();
  useEffect(() => {
    scrollTo(0, 0);
    if (!lessonCalled(fragment)) document.title = "Lessons · Rollscope";
  }, [navigation]);
  return (
    <>
      {self === top && (
        <header class="bar">
          <a class="brand" href="./">
            <img src="icon.svg" alt="" width={24} height={24} />
            Rollscope
          </a>
          <nav aria-label="Teaching">
            {Object.entries({ lessons: "Lessons", class: "Class results" }).map(([place, label]) => (
              <a key={place} href={`#${place}`} aria-current={place === fragment ? "page" : undefined}>
                {label}
              </a>
            ))}
          </nav>
          <div class="bar-end">
            <p class="hint">Runs in this browser</p>
            <Button look="quiet" icon={theme} label={`Theme: ${theme}`} onClick={nextTheme} />
          </div>
        </header>
      )}
      <FrameNotice />
      <Place key={navigation} fragment={fragment} />
    </>
  );
}

// The rest of the site is fetched once the lesson has had the link to itself.
void keepOffline(Promise.allSettled([workerStarted]).then(() => delay(2000)));
render(<Page />, document.body.appendChild(document.createElement("div")));
