<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:content="http://purl.org/rss/1.0/modules/content/">
 <channel>
  <title>Salão do Porto</title>
  <link>https://example.org/hall/pt/</link>
  <description>A made-up community hall, with its classes.</description>
  <language>pt</language>
  <atom:link rel="self" type="application/rss+xml" href="https://example.org/hall/pt/index.xml"/>
  <item>
   <title>O telhado está pronto</title>
   <link>https://example.org/hall/pt/news/roof/</link>
   <guid>https://example.org/hall/pt/news/roof/</guid>
   <pubDate>Tue, 03 Feb 2026 00:00:00 +0000</pubDate>
   <category>obras</category>
   <description>&lt;p&gt;As telhas voltaram, e a chuva fica lá fora.&lt;/p&gt;
</description>
   <content:encoded>&lt;p&gt;As telhas voltaram, e a chuva fica lá fora.&lt;/p&gt;
</content:encoded>
  </item>
 </channel>
</rss>