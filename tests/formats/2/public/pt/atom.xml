<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="pt">
 <id>https://example.org/hall/pt/</id>
 <title>Salão do Porto</title>
 <subtitle>A made-up community hall, with its classes.</subtitle>
 <updated>2026-02-03T00:00:00+00:00</updated>
 <link rel="self" type="application/atom+xml" href="https://example.org/hall/pt/atom.xml"/>
 <link rel="alternate" type="text/html" href="https://example.org/hall/pt/"/>
 <author>
  <name>Salão do Porto</name>
 </author>
 <entry>
  <id>https://example.org/hall/pt/news/roof/</id>
  <title>O telhado está pronto</title>
  <link rel="alternate" type="text/html" href="https://example.org/hall/pt/news/roof/"/>
  <published>2026-02-03T00:00:00+00:00</published>
  <updated>2026-02-03T00:00:00+00:00</updated>
  <category term="obras"/>
  <summary type="html">&lt;p&gt;As telhas voltaram, e a chuva fica lá fora.&lt;/p&gt;
</summary>
  <content type="html" xml:lang="pt">&lt;p&gt;As telhas voltaram, e a chuva fica lá fora.&lt;/p&gt;
</content>
 </entry>
</feed>