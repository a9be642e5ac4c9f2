// Sets up the editor or list that the page's query names. `content()` then gives what it holds.
import { closestCenter, DndContext, PointerSensor, useSensor, useSensors } from '@dnd-kit/core';
import { arrayMove, SortableContext, useSortable } from '@dnd-kit/sortable';
import { CSS } from '@dnd-kit/utilities';
import { registerRichText } from '@lexical/rich-text';
import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';
import { basicSetup, EditorView } from 'codemirror';
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from 'lexical';
import Quill from 'quill';
import { createElement, useState } from 'react';
import { createRoot } from 'react-dom/client';
import Sortable from 'sortablejs';

const PARAGRAPHS = ['Lead times are very long', 'Order early and often'];
const TREES = ['Ash', 'Birch', 'Cedar', 'Elm'];
const box = document.querySelector('main');

const paragraphs = () => Array.from(box.querySelectorAll('p'), (paragraph) => paragraph.textContent).join('|');
const withBold = () => `${paragraphs()}; bold: ${box.querySelector('strong')?.textContent}`;

function sortable(options) {
  const items = TREES.map((tree) => `<div style="padding:4px">${tree}</div>`).join('');
  const lane = (title, content) =>
    `<section style="width:200px"><h2>${title}</h2><div class=list style="min-height:60px">${content}</div></section>`;
  box.style.display = 'flex';
  box.innerHTML = lane('Growing', items) + lane('Felled', '');
  const lists = [...box.querySelectorAll('.list')];
  for (const list of lists) new Sortable(list, { group: 'trees', animation: 100, ...options });
  return () => lists.map((list) => Array.from(list.children, (item) => item.textContent)).join('|');
}

function Item({ id }) {
  const { setNodeRef, attributes, listeners, transform, transition } = useSortable({ id });
  const style = { padding: 8, width: 200, transform: CSS.Transform.toString(transform), transition };
  return createElement('div', { ref: setNodeRef, style, ...attributes, ...listeners }, id);
}

function List() {
  const [items, setItems] = useState(TREES);
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 50 } }));
  const onDragEnd = ({ active, over }) => setItems(arrayMove(items, items.indexOf(active.id), items.indexOf(over.id)));
  const children = items.map((id) => createElement(Item, { id, key: id }));
  const list = createElement(SortableContext, { items }, children);
  return createElement(DndContext, { sensors, collisionDetection: closestCenter, onDragEnd }, list);
}

const SAMPLES = {
  tiptap() {
    new Editor({ element: box, extensions: [StarterKit], content: PARAGRAPHS.map((text) => `<p>${text}</p>`).join('') });
    return withBold;
  },
  quill() {
    new Quill(box).setText(PARAGRAPHS.join('\n'));
    return withBold;
  },
  lexical() {
    const editor = createEditor();
    box.contentEditable = 'true';
    editor.setRootElement(box);
    registerRichText(editor);
    editor.update(() => $getRoot().append(...PARAGRAPHS.map((text) => $createParagraphNode().append($createTextNode(text)))));
    return withBold;
  },
  codemirror() {
    const lines = Array.from({ length: 200 }, (_, number) => `  limit_${number} = f(${number}, "😀")`);
    const extensions = [basicSetup, EditorView.theme({ '&': { height: '300px' } })];
    const view = new EditorView({ doc: lines.join('\n'), parent: box, extensions });
    return () => view.state.doc.toString().split('\n').filter((line) => !lines.includes(line)).join('|');
  },
  sortable: () => sortable({}),
  sortableByPointer: () => sortable({ forceFallback: true }),
  dndKit() {
    createRoot(box).render(createElement(List));
    return () => Array.from(box.querySelectorAll('[role=button]'), (item) => item.textContent).join();
  },
};

window.content = SAMPLES[location.search.slice(1)]();
